import { test as base, expect } from 'vitest';
import { launchChromium } from '../../support/chromium.mjs';

/** All files share one browser. A page fails its test if it logs an error or leaves its origin. */
export const test = base.extend({
  browser: [
    // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from the pattern
    async ({}, use) => {
      const browser = await launchChromium();
      await use(browser);
      await browser.close();
    },
    { scope: 'worker' },
  ],
  page: async ({ browser }, use) => {
    const page = await browser.newPage();
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on(
      'console',
      (line) => /Content Security Policy/.test(line.text()) && faults.push(line.text()),
    );
    page.on(
      'request',
      (request) => request.url().startsWith('http://127.0.0.1:') || faults.push(request.url()),
    );
    await use(page);
    await page.close();
    expect(faults).toEqual([]);
  },
});

// Retakes media/screenshots/ from the demo in a real editor, and draws media/icon.png.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { launchChromium } from '../test/support/chromium.mjs';
import { startDashboardAsPerson } from '../test/support/dashboard.mjs';
import { startWorkbench } from '../test/support/workbench.mjs';
import { connectAgents, playDemo } from './demo/agents.mjs';
import { createDemoRepo } from './demo/repo.mjs';

const THEMES = {
  light: ['Light Modern', '.monaco-workbench.vs'],
  'high-contrast': ['Dark High Contrast', '.monaco-workbench.hc-black'],
};
/** Time for syntax colours, fonts and fading scroll bars. */
const SETTLE_MS = 1500;

async function shoot(page, name, clip) {
  await page.mouse.move(0, 0);
  await sleep(SETTLE_MS);
  await page.screenshot({ path: `media/screenshots/${name}.png`, clip });
}

async function drawIcon(browser) {
  const page = await browser.newPage({ viewport: { width: 256, height: 256 } });
  await page.setContent(`<body style="margin: 0">${readFileSync('media/icon.svg', 'utf8')}`);
  await page.screenshot({ path: 'media/icon.png', omitBackground: true });
}

async function shootDashboard(browser, demo) {
  const dashboard = await startDashboardAsPerson(demo);
  try {
    const page = await browser.newPage({ viewport: { width: 1200, height: 860 } });
    await page.goto(dashboard.url);
    // The demo lies in a temporary folder, whose path says nothing.
    await page.getByText(demo.root).evaluate((path) => path.replaceChildren());
    await shoot(page, 'dashboard');
  } finally {
    dashboard.stop();
  }
}

async function shootEditor(demo, agents) {
  const { window, stop } = await startWorkbench(demo, {
    viewport: { width: 1200, height: 800 },
    settings: {
      'workbench.colorTheme': 'Dark Modern',
      'editor.lightbulb.enabled': 'off',
      'git.blame.statusBarItem.enabled': false,
    },
  });
  const { page } = window;
  try {
    await window.expand('test');
    await window.expand('src');
    await window.openFile('cart.js');
    await page.keyboard.type(' ');
    await window.toasts.waitFor();
    await shoot(page, 'explorer');

    await window.tidy();
    await window.openFile('cart.js');
    await window.showSidebar();
    const sidebar = await page.locator('.part.sidebar').boundingBox();
    await dragSidebarEdge(page, 440);

    await page.locator('.view-line', { hasText: 'RangeError' }).click();
    await window.run('Pair: Comment on Lines');
    await page.locator('.review-widget .monaco-editor.focused').waitFor();
    await page.keyboard.insertText('Should a quantity of zero just drop the line?');
    await page.locator('.review-widget').getByRole('button', { name: 'Send' }).click();
    await page.locator('.review-widget .comment-body').waitFor();
    const [comment] = demo.json(['board', '--limit', '1']).events;
    await agents.mcp('say', { text: 'Yes. I will throw only below zero.', reply_to: comment.id });
    await shoot(page, 'editor');

    await dragSidebarEdge(page, sidebar.x + sidebar.width);
    for (const [name, [theme, selector]] of Object.entries(THEMES)) {
      await window.run('Preferences: Color Theme');
      await page.getByPlaceholder(/Color Theme/).fill(theme);
      await window.pick(theme);
      await page.locator(selector).waitFor();
      await shoot(page, `sidebar-${name}`, { ...sidebar, x: 0, width: sidebar.x + sidebar.width });
    }
  } finally {
    await stop();
  }
}

async function dragSidebarEdge(page, toX) {
  const { x, width } = await page.locator('.part.sidebar').boundingBox();
  await page.mouse.move(x + width, 100);
  await page.mouse.down();
  await page.mouse.move(toX, 100, { steps: 4 });
  await page.mouse.up();
}

const demo = createDemoRepo();
const browser = await launchChromium();
const agents = await connectAgents(demo);
try {
  await drawIcon(browser);
  await playDemo(demo, agents, 0);
  await shootDashboard(browser, demo);
  await shootEditor(demo, agents);
} finally {
  await agents.connection.close();
  await browser.close();
  demo.remove();
}

import { chromium } from 'playwright-core';
import { findProgram } from '../../scripts/editors/programs.mjs';

export function findChromium() {
  return findProgram(
    process.env.CHROMIUM_PATH,
    ...['chromium', 'chromium-browser', 'google-chrome', 'microsoft-edge'],
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    'C:/Program Files/Google/Chrome/Application/chrome',
    'C:/Program Files (x86)/Microsoft/Edge/Application/msedge',
  );
}

/** A headless browser that can reach nothing but loopback. */
export function launchChromium() {
  return chromium.launch({
    executablePath: findChromium(),
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--no-proxy-server',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
    ],
  });
}

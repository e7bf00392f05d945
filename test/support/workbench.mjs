import { join } from 'node:path';
import {
  findCodeServer,
  installCodeServer,
  startCodeServer,
} from '../../scripts/editors/code-server.mjs';
import { QUIET_SETTINGS } from '../../scripts/editors/settings.mjs';
import { packVsix } from '../../scripts/vsix.mjs';
import { launchChromium } from './chromium.mjs';

const ASKS_FOR_A_ROW = /^((Show|Commit|Undo) Changes|(Publish|Resume) Branch)$/;
const ASKS_WITHIN_MS = 400;

export const TEST_SETTINGS = {
  ...QUIET_SETTINGS,
  'files.autoSave': 'off',
  'comments.openView': 'never',
  'workbench.reduceMotion': 'on',
  'editor.cursorBlinking': 'solid',
  'terminal.integrated.gpuAcceleration': 'off',
};

/** Commands that tests run often, on keys, since the palette is slow. */
const KEYS = {
  F6: [
    'workbench.action.files.revert',
    'workbench.action.closeAllEditors',
    'notifications.clearAll',
  ],
  F7: ['workbench.view.explorer', 'workbench.files.action.refreshFilesExplorer'],
};

/** code-server with the packed extension installed, open on the scratch repository. */
export async function startWorkbench(scratch, { settings, ...browserOptions } = {}) {
  const folder = join(scratch.base, 'editor');
  const server = await startCodeServer(findCodeServer() ?? installCodeServer(), {
    folder,
    env: scratch.env,
    vsix: packVsix(join(scratch.base, 'pair.vsix')),
    settings: { ...TEST_SETTINGS, ...settings },
    keybindings: Object.entries(KEYS).map(([key, commands]) => {
      return { key, command: 'runCommands', args: { commands } };
    }),
  });
  const browser = await launchChromium();

  async function openWindow() {
    // Each has its own storage. Closing a tab that shares it can stall the other's webviews.
    const page = await browser.newPage({
      viewport: { width: 1280, height: 800 },
      ...browserOptions,
    });
    await page.goto(`${server.url}/?folder=${encodeURIComponent(scratch.root)}`);
    const window = new EditorWindow(page);
    await window.statusItem.waitFor({ timeout: 90_000 });
    return window;
  }
  const stop = () => browser.close().finally(server.stop);
  const window = await openWindow().catch((error) => stop().then(() => Promise.reject(error)));
  return { window, openWindow, stop, folder, serverPid: server.pid };
}

/** One window of the editor, driven as a person would. */
class EditorWindow {
  constructor(page) {
    this.page = page;
    this.statusItem = page.locator('.statusbar-item[id$="pair.status"]');
    this.toasts = page.locator('.notification-toast .notification-list-item');
    this.treeRows = page.locator('.customview-tree .monaco-list-row');
    this.board = page.frameLocator('iframe.webview.ready').frameLocator('#active-frame');
    this.dialog = page.locator('.monaco-dialog-box');
    this.activeTab = page.locator('.tab.active');
  }

  /** Closes editors and toasts, and shows the explorer. */
  async tidy() {
    // A key pressed inside a webview reaches the editor late.
    await this.page.locator('.part.sidebar .title-label').click();
    await this.page.keyboard.press('F6');
    await this.page.keyboard.press('F7');
    await this.page.locator('.explorer-folders-view').waitFor();
    await this.activeTab.waitFor({ state: 'detached' });
  }

  async reload() {
    const unloaded = this.page.waitForEvent('load');
    await this.run('Developer: Reload Window');
    await unloaded;
    await this.statusItem.waitFor({ timeout: 90_000 });
  }

  async run(title) {
    await this.page.keyboard.press('F1');
    await this.page.locator('.quick-input-box input').fill(`>${title}`);
    await this.pick(title);
  }

  async pick(label) {
    const rows = this.page.locator('.quick-input-list .monaco-list-row');
    await rows.filter({ hasText: label }).first().click();
  }

  explorerRow(name) {
    return this.page.locator(`.explorer-folders-view .monaco-list-row[aria-label="${name}"]`);
  }

  async expand(folder) {
    const row = this.explorerRow(folder);
    if ((await row.getAttribute('aria-expanded')) !== 'true') await row.click();
  }

  async openFile(name) {
    await this.explorerRow(name).dblclick();
    await this.page.locator(`.monaco-editor.focused[data-uri$="/${name}"]`).waitFor();
    // The editor remembers where the cursor was.
    await this.page.keyboard.press('Control+Home');
  }

  /** What the explorer shows beside a file. `badge` is empty when there is none. */
  decoration(name) {
    return this.explorerRow(name)
      .locator('.monaco-icon-label')
      .evaluate((label) => {
        const { content, color } = getComputedStyle(label, '::after');
        const badge = content === 'none' ? '' : content.replaceAll('"', '');
        return { badge, color, tooltip: label.getAttribute('aria-label') };
      });
  }

  /** The badge in the gutter of the focused editor, by line number. */
  gutter() {
    return this.page.locator('.editor-instance > .monaco-editor').evaluate((editor) => {
      const lines = [...editor.querySelectorAll('.line-numbers')];
      const badges = [...editor.querySelectorAll('.glyph-margin-widgets > *')].flatMap((glyph) => {
        const [, image] = /base64,([^"]+)/.exec(getComputedStyle(glyph).backgroundImage) ?? [];
        const isBeside = (line) =>
          Math.abs(line.getBoundingClientRect().y - glyph.getBoundingClientRect().y) < 5;
        const svg = atob(decodeURIComponent(image ?? ''));
        return image ? [[lines.find(isBeside)?.textContent, />(.+)<\/text/.exec(svg)[1]]] : [];
      });
      return Object.fromEntries(badges);
    });
  }

  /** The lines on the `original` or `modified` side of the diff editor. */
  diffLines(side) {
    return this.page
      .locator(`.editor.${side} .view-lines:not(.line-delete) > .view-line`)
      .evaluateAll((lines) =>
        lines
          .sort((a, b) => a.offsetTop - b.offsetTop)
          .map((line) => line.textContent)
          .filter(Boolean),
      );
  }

  /** Clicks a button that a tree's row shows under the pointer. */
  async rowAction(row, label) {
    // The editor names no row for a click that meets a redraw, and the command then asks for one.
    const asking = this.page
      .locator('.quick-input-title:visible')
      .filter({ hasText: ASKS_FOR_A_ROW });
    for (;;) {
      await row.hover();
      await row.getByRole('button', { name: label }).click();
      await this.page.waitForTimeout(ASKS_WITHIN_MS);
      if ((await asking.count()) === 0) return;
      await this.page.keyboard.press('Escape');
    }
  }

  /** Opens a tree row's own menu, and points at an entry. Enter then chooses it. */
  async pointInMenu(row, name) {
    await row.click({ button: 'right' });
    await this.page.getByRole('menuitem', { name }).hover();
  }

  /** Chooses an entry of the Pair submenu in a row's context menu. */
  async contextMenu(row, entry) {
    await row.click({ button: 'right' });
    await this.page.getByRole('menuitem', { name: 'Pair', exact: true }).hover();
    await this.page.getByRole('menuitem', { name: entry, exact: true }).hover();
    // A menu ignores a click that comes right after it opened.
    await this.page.keyboard.press('Enter');
  }

  async showSidebar() {
    await this.statusItem.click();
    await this.board.getByLabel('Filter the board').waitFor();
  }
}

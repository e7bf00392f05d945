import { homedir } from 'node:os';
import { join } from 'node:path';
import { SECOND } from '../../core/base/format';
import { HOOK_SECONDS, hookCommands, hookEntries, serverEntry } from '../setup/entries';
import { valueAt } from '../setup/merge';
import type { HostSetup, SettingsEntry } from '../setup/wiring';

import { geminiHooks } from './hooks';

const SETTINGS_FILE = '.gemini/settings.json';
const HOOK_NAME = 'pair';

const inGeminiHome = (...parts: string[]) =>
  join(process.env.GEMINI_CLI_HOME || homedir(), '.gemini', ...parts);

/** The same in the extension and in shared settings, so that Gemini CLI runs each once. */
function hooks(): SettingsEntry[] {
  const { posix, powershell } = hookCommands('gemini', { isInHome: false });
  const command = process.platform === 'win32' ? powershell : posix;

  return hookEntries(geminiHooks, ({ matcher }) => ({
    matcher: matcher && `^(${matcher})$`,
    hooks: [{ type: 'command', name: HOOK_NAME, command, timeout: HOOK_SECONDS * SECOND }],
  }));
}

/** The last rule that matches a folder wins. Rules have forward slashes, and begin with one. */
function onlyIn(repos: string[]): string[] {
  return ['!/*', ...repos.map((root) => `${root.replaceAll('\\', '/').replace(/^\/?/, '/')}/*`)];
}

export const geminiSetup: HostSetup = {
  title: 'Gemini CLI',
  programs: ['gemini'],
  oldest: { version: '0.26.0', otherwise: 'its hooks are off or missing' },
  traces: () => [inGeminiHome('settings.json')],

  // An extension, since a session that starts in a subfolder reads no settings from the root.
  parts: () => [
    {
      id: 'gemini folders',
      inHome: inGeminiHome('extensions', 'extension-enablement.json'),
      entries: ({ repos }) => [{ at: ['pair', 'overrides'], value: onlyIn(repos) }],
    },
    {
      id: 'gemini tools',
      inHome: inGeminiHome('extensions', 'pair', 'gemini-extension.json'),
      entries: () => [
        { at: ['name'], value: 'pair' },
        { at: ['version'], value: '1.0.0' },
        serverEntry('mcpServers'),
      ],
    },
    {
      id: 'gemini hooks',
      inHome: inGeminiHome('extensions', 'pair', 'hooks', 'hooks.json'),
      entries: hooks,
    },
    {
      id: 'gemini shared',
      inRepo: SETTINGS_FILE,
      sharing: 'only',
      entries: () => [serverEntry('mcpServers'), ...hooks()],
    },
  ],

  steps: ['Trust this folder if Gemini CLI asks. With --skip-trust it runs no hooks.'],

  obstacles(repo, read) {
    return [join(repo.root, SETTINGS_FILE), inGeminiHome('settings.json')].flatMap((path) => {
      const disabled = valueAt(read(path), ['hooksConfig', 'disabled']);
      const isOff =
        valueAt(read(path), ['hooksConfig', 'enabled']) === false ||
        (Array.isArray(disabled) && disabled.includes(HOOK_NAME));
      const fix = `Switch them on under hooksConfig in ${path}.`;
      return isOff ? [{ message: "Pair's hooks are off.", fix }] : [];
    });
  },
};

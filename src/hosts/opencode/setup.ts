import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ownInstallation } from '../launcher';
import { inHome } from '../setup/entries';
import type { HostSetup } from '../setup/wiring';

const HEADING = '// Written by pair setup, and removed by pair setup --remove.';

const configFolder = () => join(process.env.XDG_CONFIG_HOME || inHome('.config'), 'opencode');

function pluginText(): string {
  const bundle = join(dirname(ownInstallation().script), 'opencode-plugin.js');
  return `${HEADING}\n${readFileSync(bundle, 'utf8')}`;
}

export const opencodeSetup: HostSetup = {
  title: 'OpenCode',
  programs: ['opencode', 'opencode2'],
  oldest: { version: '1.18.29', otherwise: "it does not load Pair's plugin" },
  traces: () => [configFolder()],
  // In the home, since OpenCode installs packages into a repository that has an .opencode folder.
  parts: () => [
    {
      id: 'opencode hooks',
      inHome: join(configFolder(), 'plugins', 'pair.js'),
      entries: () => [
        { at: ['script'], value: pluginText(), isOurs: (text) => String(text).startsWith(HEADING) },
      ],
    },
  ],
  steps: [],
};

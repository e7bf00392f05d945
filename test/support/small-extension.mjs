import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/**
 * Puts an extension into an editor's extensions folder, before the editor first starts. It calls
 * `activate` with `argument`. The function is copied as text, so it can use nothing from outside.
 */
export function installSmallExtension(extensionsFolder, name, activate, argument) {
  const folder = join(extensionsFolder, `scratch.${name}-0.0.0`);
  const manifest = {
    name,
    publisher: 'scratch',
    version: '0.0.0',
    engines: { vscode: '^1.101.0' },
    main: 'main.js',
    activationEvents: ['onStartupFinished'],
  };
  const main = `exports.activate = () => (${activate})(${JSON.stringify(argument)});`;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), JSON.stringify(manifest));
  writeFileSync(join(folder, 'main.js'), main);
}

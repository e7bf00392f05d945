import { type ExtensionContext, l10n, window } from 'vscode';
import { setTranslations } from '../webview/l10n';
import { FEATURES } from './features';
import { Pair } from './pair';

export function activate(context: ExtensionContext): void {
  const started = performance.now();
  // For the words that the extension shares with the webview.
  setTranslations(l10n.bundle ?? {});
  const log = window.createOutputChannel('Pair', { log: true });
  const pair = new Pair(context, log);
  for (const feature of FEATURES) {
    try {
      feature(pair);
    } catch (error) {
      // An editor that lacks what one feature needs still gets the others.
      log.error(`${feature.name} did not start.`, error);
    }
  }
  log.info(`Activated in ${(performance.now() - started).toFixed(1)} ms.`);
  pair.inBackground(() => pair.repositories.discover());
}

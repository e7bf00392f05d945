import { window } from 'vscode';
import type { Choice } from '../../live/preview';
import type { Act } from '../../webview/work/choice';
import { stopOf } from '../../webview/work/stop';
import { inert, shownName } from '../text';

/**
 * Runs a commit or an undo. If it stops on other changes, shows why and offers the ways on. Gives
 * the wider choice if the person took that way.
 */
export async function withWaysOn(
  act: Act,
  choice: Choice,
  run: (anyway?: boolean) => Promise<void>,
  anyway?: boolean,
): Promise<Choice | undefined> {
  try {
    return void (await run(anyway));
  } catch (error) {
    const stop = stopOf(error, act, choice, shownName);
    if (!stop) throw error;
    const detail = stop.reasons.map((reason) => inert(reason)).join('\n');
    const ways = stop.anyway ? [stop.wider.label, stop.anyway] : [stop.wider.label];
    const way = await window.showWarningMessage(stop.headline, { modal: true, detail }, ...ways);
    if (way === undefined) return undefined;
    return way === stop.anyway ? withWaysOn(act, choice, run, true) : stop.wider.choice;
  }
}

import type { BoardEvent } from '../../core/state/board/event';
import type { Pair } from '../pair';
import type { Repository } from '../repository';
import { PanelView } from './panel-view';

export function boardView(pair: Pair): void {
  const view = new PanelView(pair, 'pair.board', ['board']);

  pair.command('pair.showBoard', (repository?: Repository, toAnswer?: BoardEvent) => {
    pair.repositories.visit(pair.repositories.all.find((each) => each === repository));
    return view.reveal({ type: 'compose', event: toAnswer });
  });
}

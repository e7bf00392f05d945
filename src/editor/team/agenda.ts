import { EventEmitter } from 'vscode';
import { MINUTE } from '../../core/base/format';
import type { OpenDecision } from '../../core/guard/decisions';
import type { TaskSummary } from '../../core/state/folds/task';
import { teamWorktrees } from '../../core/state/participants/worktrees';
import { hasPairFolder } from '../../core/store/folders';
import { coalesced } from '../../live/coalesced';
import { setContext } from '../context-keys';
import type { Pair } from '../pair';
import { perRepository } from '../per-repository';
import type { Repository } from '../repository';

const SETTLE_MS = 50;

export interface Items {
  decisions: OpenDecision[];
  tasks: TaskSummary[];
}

const NOTHING: Items = { decisions: [], tasks: [] };

/** The open decisions and the tasks of each repository, kept current. */
export class Agenda {
  private readonly changes = new EventEmitter<{ repository: Repository; before?: Items }>();
  /** `before` is absent for the first reading, and when the repository has closed. */
  readonly onDidChange = this.changes.event;
  private readonly items = new Map<Repository, Items>();

  constructor(pair: Pair) {
    pair.own(this.changes);
    perRepository(pair, (repository) => {
      const read = coalesced(async () => {
        // A repository without Pair needs no worker.
        const items = hasPairFolder(repository.repo)
          ? await repository.inWorker('agenda')
          : NOTHING;
        if (pair.repositories.all.includes(repository))
          this.update(repository, withoutRepeats(pair, repository, items));
      }, SETTLE_MS);
      const readSoon = () => pair.inBackground(read);
      const listener = repository.onChange((topic) => topic === 'board' && readSoon());
      // The guard's asks lapse with no event, and a worker that stops loses its call.
      const timer = setInterval(readSoon, MINUTE);
      const list = pair.repositories.onDidChangeList(readSoon);
      readSoon();
      return {
        dispose: () => {
          listener.dispose();
          list.dispose();
          clearInterval(timer);
          this.items.delete(repository);
          this.announce(repository);
        },
      };
    });
  }

  of(repository: Repository): Items {
    return this.items.get(repository) ?? NOTHING;
  }

  get waitingCount(): number {
    const all = [...this.items.values()].flatMap(({ decisions }) => decisions);
    return all.filter(({ needsYou }) => needsYou).length;
  }

  private update(repository: Repository, now: Items): void {
    const before = this.items.get(repository);
    if (JSON.stringify(now) === JSON.stringify(before)) return;
    this.items.set(repository, now);
    this.announce(repository, before);
  }

  private announce(repository: Repository, before?: Items): void {
    const hasTasks = [...this.items.values()].some(({ tasks }) => tasks.length > 0);
    setContext('pair.hasTasks', hasTasks);
    setContext('pair.hasDecisions', this.waitingCount > 0);
    this.changes.fire({ repository, before });
  }
}

/** Worktrees share their tasks and questions. Of those in this window, the first shows them. */
function withoutRepeats(
  { repositories: { all } }: Pair,
  repository: Repository,
  items: Items,
): Items {
  const earlier = all.slice(0, all.indexOf(repository)).map(({ repo }) => repo.root);
  if (!teamWorktrees(repository.repo).some(({ root }) => earlier.includes(root))) return items;
  const isShared = ({ type }: OpenDecision) => ['question', 'blocker', 'escalation'].includes(type);
  return { tasks: [], decisions: items.decisions.filter((each) => !isShared(each)) };
}

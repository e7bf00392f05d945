import { l10n, window, workspace } from 'vscode';
import { asString, isObject } from '../../core/base/json';
import type { BoardEvent } from '../../core/state/board/event';
import { isLossForPerson, LOSS_SHOWN_MS } from '../../core/state/board/queries';
import { PERSON } from '../../core/state/model/participant';
import { countFiles } from '../../webview/authors';
import { followBoards, toAnnounce } from '../board-feed';
import { compareWithWorkingFiles } from '../journal-files';
import type { Pair } from '../pair';
import { perRepository } from '../per-repository';
import type { Repository } from '../repository';
import { inert, shownName } from '../text';
import { restoreLost } from '../work/restore';

const MOST_KEPT = 3;

interface Accident {
  paths: string[];
  time: number;
  message: string;
}

/** One notification for each accident, however many files and authors it hit. */
export function lossToasts(pair: Pair): void {
  const storage = pair.context.workspaceState;
  const keyOf = ({ repo }: Repository) => `pair.losses:${repo.root}`;
  /** The accidents whose notification is still open. A reload would drop it. */
  const unanswered = (repository: Repository) => storage.get<Accident[]>(keyOf(repository), []);

  function forget(repository: Repository, accident: Accident) {
    const others = unanswered(repository).filter(({ time }) => time !== accident.time);
    return storage.update(keyOf(repository), others);
  }

  async function offer(repository: Repository, accident: Accident): Promise<void> {
    await forget(repository, accident);
    await storage.update(
      keyOf(repository),
      [...unanswered(repository), accident].slice(-MOST_KEPT),
    );
    await offerRestore(pair, repository, accident);
    await forget(repository, accident);
  }

  async function offerAgain(repository: Repository): Promise<void> {
    for (const accident of unanswered(repository)) {
      const since = accident.time - LOSS_SHOWN_MS;
      if (await repository.inWorker('isStillLost', accident.paths, since)) {
        void pair.attempt(() => offer(repository, accident));
      } else await forget(repository, accident);
    }
  }

  followBoards(pair, {
    matches: (event) =>
      isLossForPerson(event) &&
      workspace.getConfiguration('pair.notifications').get('losses', true),
    burstMs: 500,
    async onEvents(repository, events) {
      const losses = await toAnnounce(pair, repository, events);
      if (losses.length > 0) await offer(repository, accidentOf(repository, losses));
    },
  });
  perRepository(pair, (repository) => {
    pair.inBackground(() => offerAgain(repository));
    return { dispose() {} };
  });
}

function accidentOf(repository: Repository, events: BoardEvent[]): Accident {
  const paths = [...new Set(events.flatMap(({ refs }) => refs))];
  const time = Math.max(...events.map(({ ts }) => Date.parse(ts)));
  return { paths, time, message: repository.naming(describeLoss(events, paths)) };
}

/** Any button closes a notification, so it is shown again until it is dismissed or has restored. */
async function offerRestore(pair: Pair, repository: Repository, accident: Accident): Promise<void> {
  const { paths, time, message } = accident;
  const [compare, restore] = [l10n.t('Compare'), l10n.t('Restore')];
  for (;;) {
    const chosen = await window.showWarningMessage(message, compare, restore);
    if (chosen === compare) {
      const lost = await repository.inWorker('versionsBeforeLoss', paths, time);
      const files = lost.map(({ path, version }) => ({ path, side: { version } }));
      await compareWithWorkingFiles(repository, files, l10n.t('Before the Overwrite ↔ Now'));
    } else if (!chosen || (await restoreLost(pair, repository, paths, time))) return;
  }
}

function describeLoss(events: BoardEvent[], paths: string[]): string {
  const named = (role: 'writer' | 'author') => [
    ...new Set(
      events.map(({ data }) => (isObject(data?.loss) ? asString(data.loss[role]) : undefined)),
    ),
  ];
  const [[writer, ...otherWriters], authors] = [named('writer'), named('author')];
  const who =
    writer === undefined || otherWriters.length > 0 ? l10n.t('A program') : shownName(writer);
  const where = paths.length === 1 ? inert(paths[0] ?? '') : countFiles(paths.length);
  if (authors.length === 1 && authors[0] === PERSON) {
    return l10n.t('{0} overwrote your uncommitted work in {1}.', who, where);
  }
  const whose =
    authors.length > 2
      ? l10n.t('{0} authors', authors.length)
      : authors.map((author) => shownName(author)).join(l10n.t(' and '));
  return l10n.t('{0} overwrote uncommitted work by {1} in {2}.', who, whose, where);
}

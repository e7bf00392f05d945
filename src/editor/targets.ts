import { l10n, Uri } from 'vscode';
import { PairError } from '../core/base/errors';
import { isObject } from '../core/base/json';
import { groupBy } from '../core/base/lists';
import type { Repositories } from './repositories';
import { Repository } from './repository';

/** What a command acts on. Any tree node with these fields is one. */
export interface Target {
  repository: Repository;
  /** Repo paths. Absent when nothing was selected, as in the palette. */
  paths?: string[];
  /** The participant that was selected, or whose claim was. */
  agent?: string;
  /** The selected files of that participant's uncommitted work. Absent for all of it. */
  changed?: string[];
  /** The turn that was selected, or whose files were. `several` when the rows are not of one. */
  turn?: number | 'several';
  /** The branch that was selected, or whose file was. */
  branch?: string;
  /** The selected rows, where there are several. */
  rows?: Target[];
}

/** The selection in a command's arguments, as one target for each repository. */
export function targetsOf(repositories: Repositories, args: unknown[]): Target[] {
  // The explorer and trees pass the clicked item, then the selection. Source control spreads it.
  const items = Array.isArray(args[1]) && args[1].length > 0 ? args[1] : args.flat();
  const rows = items.flatMap((item) => toTarget(repositories, item) ?? []);
  if (rows.length > 0) return mergedBy(rows, ({ repository }) => repository);
  if (repositories.current) return [{ repository: repositories.current }];
  throw new PairError('no-repo', l10n.t('Pair works in a git repository. Open a folder with one.'));
}

/** One target for each author whose rows were selected, so that none gets another's files. */
export function splitByAuthor(target: Target): Target[] {
  const authored = target.rows?.filter(({ agent, changed }) => agent && changed?.length !== 0);
  return authored ? mergedBy(authored, ({ agent }) => agent) : [target];
}

function mergedBy(rows: Target[], keyOf: (row: Target) => unknown): Target[] {
  return [...groupBy(rows, keyOf).values()].map((group) =>
    group.length === 1 ? (group[0] as Target) : { ...group.reduce(merge), rows: group },
  );
}

function toTarget(repositories: Repositories, item: unknown): Target | undefined {
  if (isObject(item) && item.repository instanceof Repository) return item as unknown as Target;
  const uri = isObject(item) && item.resourceUri instanceof Uri ? item.resourceUri : item;
  if (!(uri instanceof Uri)) return undefined;
  const located = repositories.locate(uri);
  if (located) return { repository: located.repository, paths: [located.path || '.'] };
  throw new PairError(
    'no-repo',
    l10n.t('{0} is not in a git repository of this workspace.', uri.fsPath),
  );
}

function merge(a: Target, b: Target): Target {
  const paths = (a.paths ?? []).concat(b.paths ?? []);
  const changed = a.changed && b.changed && [...a.changed, ...b.changed];
  return {
    repository: a.repository,
    paths,
    changed,
    agent: a.agent === b.agent ? a.agent : undefined,
    turn: a.turn === b.turn ? a.turn : 'several',
  };
}

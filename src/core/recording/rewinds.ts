import type { Journal } from '../journal/journal';
import type { Authorship, Version } from '../journal/records';
import { versionsOf } from '../journal/versions';
import { statAt, type WorkingFile } from '../journal/working-file';
import type { Participant } from '../state/model/participant';
import type { State } from '../state/model/state';
import { presenceOf } from '../state/participants/presence';
import { contentIdOf } from './writer';

// Claude Code's rewind copies whole files back from its checkpoints, and fires no hook. It is known
// by its result: a file that the session has edited is exactly as it was at one of its prompts.

const REWINDING_HOST = 'claude';
const VERSIONS_SEARCHED = 100;

/** The agent whose rewind left the file so, if there is just one that it can be. */
export function byRewind(
  journal: Journal,
  state: () => State,
  path: string,
  file: WorkingFile,
): Authorship | undefined {
  const entry = journal.entry(path);
  const content = contentIdOf(file);
  if (!entry?.sheet || content === undefined || content === entry.content) return undefined;
  const versions = versionsOf(journal, path, VERSIONS_SEARCHED);
  const isOldContent =
    entry.basis.id === content || versions.some((each) => each.content === content);
  // Git replaces a file, where a rewind writes into it.
  const isSameFile = (statAt(journal.repo, path)?.birthtimeMs ?? 0) < (versions[0]?.time ?? 0) + 1;
  if (!isOldContent || !isSameFile) return undefined;

  const candidates = state().participants.filter(
    (each) =>
      each.session?.host === REWINDING_HOST &&
      each.parent === undefined &&
      each.activity?.calls.length === 0 &&
      checkpointsOf(each, versions).includes(content),
  );
  // An agent that was interrupted still seems to be working, so that rules none out by itself.
  const resting = candidates.filter(({ name }) => presenceOf(state(), name).presence !== 'working');
  const [only, ...others] = resting.length > 0 ? resting : candidates;
  return only && others.length === 0
    ? { author: only.name, evidence: 'inferred', isRewind: true }
    : undefined;
}

/** The file's contents before the session's first edit of it, and at each prompt since. */
function checkpointsOf(
  { name, activity }: Participant,
  versions: Version[],
): (string | undefined)[] {
  const at = versions.findLastIndex(
    ({ author, evidence }) => author === name && evidence === 'observed',
  );
  const [first, before] = [versions[at], versions[at + 1]];
  if (!first) return [];
  const prompts = activity?.turns.filter(({ start }) => start > first.time) ?? [];
  return [
    before?.sheet ? before.content : first.basis.id,
    ...prompts.map(({ start }) => versions.find(({ time }) => time <= start)?.content),
  ];
}

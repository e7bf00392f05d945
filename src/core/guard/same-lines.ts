import { basename } from 'node:path';
import { mention } from '../base/format';
import { quickHash } from '../base/ids';
import type { Repo, Scope } from '../base/repo';
import { word } from '../base/safe-text';
import { headAt, headStamp } from '../git/head';
import { withObjects } from '../git/objects';
import { mergeBase } from '../git/revisions';
import { readJournal } from '../journal/journal';
import { JOURNAL_LIMITS } from '../journal/records';
import { versionsOf } from '../journal/versions';
import { readWorkingFile } from '../journal/working-file';
import { findHunks, type Hunk } from '../ownership/hunks';
import { isBinary, toLines } from '../ownership/lines';
import { PAIR_ITSELF, type Participant } from '../state/model/participant';
import type { State } from '../state/model/state';
import { participantNamed } from '../state/participants/identify';
import { isPresent } from '../state/participants/presence';
import { statesElsewhere } from '../state/participants/worktrees';
import { updateState } from '../state/update';

// Two worktrees cannot harm each other's files, but their branches can conflict. That is cheapest to
// settle when it begins, so both agents hear of it then, once for each file.

const MOST_FILES = 20;
const VERSIONS_LOOKED_AT = 20;
const MOST_REMEMBERED = 50;

/** Tells each agent whose worktree changes the lines just written, and gives what the writer is told. */
export async function warnOfSameLines(
  scope: Scope,
  state: State,
  agent: string,
  written: string[],
): Promise<string[]> {
  const writer = participantNamed(state, agent);
  if (!writer) return [];
  const journal = readJournal(scope.repo);
  const paths = written.filter((path) => !journal.summary(path)?.isGenerated).slice(0, MOST_FILES);
  const notices: string[] = [];
  for (const place of statesElsewhere(state)) {
    for (const { path, peer } of alsoWrittenIn(place, paths)) {
      const key = keyOf(path, writer, peer);
      if (peer.name === agent || [writer, peer].some(({ warned }) => warned?.includes(key)))
        continue;
      const lines = await findSameLines(scope.repo, place.repo, path);
      if (!lines) continue;

      await updateState(scope, (draft) => {
        const record = participantNamed(draft, agent);
        if (record) record.warned = [...(record.warned ?? []), key].slice(-MOST_REMEMBERED);
      });
      const text = describe(agent, scope.repo, path, lines.theirs);
      await updateState({ ...scope, repo: place.repo }, (draft) =>
        draft.post({ agent: PAIR_ITSELF, kind: 'notice', text, refs: [path], to: peer.name }),
      );
      notices.push(
        `Pair: ${describe(peer.name, place.repo, path, lines.ours)} They have been told.`,
      );
    }
  }
  return notices;
}

function describe(peer: string, { root }: Repo, path: string, line: number): string {
  const place = `${mention(path)}, at your line ${line}`;
  return `${word(peer)} has changed the same lines of ${place}, in the worktree ${word(basename(root))}. The two branches will conflict there, so agree on it now.`;
}

/** The same for both of them. */
function keyOf(path: string, ...both: Participant[]): string {
  const bearers = both.map(({ name, joined }) => `${name} ${joined}`).sort();
  return quickHash(Buffer.from([path, ...bearers].join('\0')));
}

/** With the latest writer there who is still present. It may have committed since. */
function alsoWrittenIn(place: State, paths: string[]): { path: string; peer: Participant }[] {
  const present = place.participants.filter((each) => isPresent(each, place.now));
  if (present.length === 0) return [];
  const journal = readJournal(place.repo);
  return paths.flatMap((path) => {
    const [peer] = versionsOf(journal, path, VERSIONS_LOOKED_AT).flatMap(({ author, time }) =>
      present.filter(({ name, joined }) => name === author && joined <= time),
    );
    return peer ? { path, peer } : [];
  });
}

/** The first uncommitted change here that git could not merge with the other's file, by each side's line. */
async function findSameLines(here: Repo, there: Repo, path: string) {
  const [head = '', otherHead = ''] = await Promise.all(
    [here, there].map((repo) => headAt(repo, headStamp(repo))),
  );
  const fork = head && otherHead && (await mergeBase(here, head, otherHead));
  if (!fork) return undefined;
  const stored = await withObjects(here, async (objects) => {
    const read = async (commit: string) => {
      const entry = await objects.fileAt(commit, path);
      return entry && objects.blob(entry.oid, JOURNAL_LIMITS.fileBytes);
    };
    return [await read(fork), await read(head)];
  });
  const contents = [...stored, ...[here, there].map((repo) => readWorkingFile(repo, path).bytes)];
  if (contents.some((bytes) => bytes && isBinary(bytes))) return undefined;
  const [base = [], committed = [], ours = [], theirs = []] = contents.map((bytes) =>
    toLines(bytes).map((line) => line.replace(/\r?\n$/, '')),
  );

  const uncommitted = findHunks(committed, ours);
  const theirHunks = findHunks(base, theirs);
  const textOf = (lines: string[], { newStart, newEnd }: Hunk) =>
    lines.slice(newStart, newEnd).join('\n');
  for (const own of findHunks(base, ours)) {
    if (!uncommitted.some((each) => each.newStart <= own.newEnd && own.newStart <= each.newEnd))
      continue;
    // As in git, changes that touch conflict too, unless they are the same change.
    const other = theirHunks.find(
      (each) => each.oldStart <= own.oldEnd && own.oldStart <= each.oldEnd,
    );
    const isSame =
      other?.oldStart === own.oldStart &&
      other.oldEnd === own.oldEnd &&
      textOf(theirs, other) === textOf(ours, own);
    if (other && !isSame) return { ours: own.newStart + 1, theirs: other.newStart + 1 };
  }
  return undefined;
}

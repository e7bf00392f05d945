import type { Scope } from '../base/repo';
import { changeJournal } from '../journal/change';
import { hasTransition } from '../journal/committing';
import { readJournal } from '../journal/journal';
import { sheetOf } from '../journal/versions';
import { readWorkingFile } from '../journal/working-file';
import { type Mark, withMarks } from '../ownership/sheet';
import type { Participant } from '../state/model/participant';
import type { State } from '../state/model/state';
import { keepAuthors } from '../state/participants/authors';
import { hasEnded, heirOf, withAncestors } from '../state/participants/family';
import { participantNamed } from '../state/participants/identify';
import { publishTouches } from '../state/participants/touches';
import { updateState } from '../state/update';
import { recordAndTell } from './record';
import { contentIdOf, JournalWriter } from './writer';

/** Keeps the time under the lock well below that after which others would break it. */
const BATCH_FILES = 200;

type Test = (change: Pick<Mark, 'author' | 'turn'>) => boolean;

/**
 * Gives the changes of subagents that have ended to their parents, and back to those that were
 * resumed. It looks at all of them, since one that was killed had no hook to do it.
 */
export async function passSubagentsWork(scope: Scope, state: State): Promise<void> {
  const subagents = state.participants.filter(({ parent }) => parent !== undefined);
  if (subagents.length === 0) return;
  const journal = readJournal(scope.repo);
  for (const subagent of subagents) {
    if (!hasEnded(subagent) && subagent.passed) await takeBack(scope, state, subagent);
    if (hasEnded(subagent) && journal.hasAuthor(subagent.name))
      await passOn(scope, state, subagent);
  }
}

async function passOn(scope: Scope, state: State, { name }: Participant): Promise<void> {
  const heir = participantNamed(state, heirOf(state, name));
  if (!heir || heir.name === name) return;
  const turns = await reassign(scope, ({ author }) => author === name, heir);
  await updateState(scope, (draft) => {
    const subagent = participantNamed(draft, name);
    if (subagent) subagent.passed = [...new Set([...(subagent.passed ?? []), ...turns])];
    if (subagent) subagent.keepsName = undefined;
    // A parent that waited idle has these lines under its touch from now on.
    const turn = participantNamed(draft, heir.name)?.activity?.turns.at(-1);
    if (turn?.end !== undefined) turn.end = draft.now;
    publishTouches(draft, readJournal(draft.repo).summaries());
  });
}

async function takeBack(scope: Scope, state: State, subagent: Participant): Promise<void> {
  const { name, passed = [] } = subagent;
  const heirs = withAncestors(state, [name]);
  const wasPassed: Test = ({ author = '', turn = 0 }) => heirs.has(author) && passed.includes(turn);
  await reassign(scope, wasPassed, subagent);
  await updateState(scope, (draft) => {
    const current = participantNamed(draft, name);
    if (current) current.passed = undefined;
    // Its touches reach back to the lines that it has again.
    const turn = current?.activity?.turns[0];
    if (turn) current?.activity?.turns.unshift({ start: subagent.joined, end: turn.start });
    publishTouches(draft, readJournal(draft.repo).summaries());
  });
}

/** Changes nothing but the author of the changes. Gives their turns. */
async function reassign(scope: Scope, isMeant: Test, heir: Participant): Promise<number[]> {
  const files = readJournal(scope.repo)
    .summaries()
    .filter(({ turns }) => turns.some(isMeant));
  const mark: Mark = { author: heir.name, evidence: 'observed', time: scope.now() };
  const handed = (each: Mark) => (isMeant(each) ? { ...each, author: heir.name } : each);

  for (let at = 0; at < files.length; at += BATCH_FILES) {
    const paths = files.slice(at, at + BATCH_FILES).map(({ path }) => path);
    await recordAndTell(scope, { paths });
    await changeJournal(scope, (transaction) => {
      if (hasTransition(scope.repo)) return;
      const writer = new JournalWriter(scope, readJournal(scope.repo));
      const { journal } = writer;
      for (const path of paths) {
        const [entry, file] = [journal.entry(path), readWorkingFile(scope.repo, path)];
        // A file that is being written or committed just now is left for the next hook.
        if (!entry?.sheet || entry.planned?.head || contentIdOf(file) !== entry.content) continue;
        const sheet = withMarks(sheetOf(journal, entry), handed);
        writer.plan(entry, sheet, { mark, cause: 'assign', content: entry.content });
        writer.add({ path, basis: entry.basis, file, mark });
      }
      keepAuthors(scope.repo, transaction, [heir], (name) => journal.hasAuthor(name));
      writer.save(transaction);
    });
  }
  return files.flatMap(({ turns }) => turns.filter(isMeant).flatMap(({ turn }) => turn ?? []));
}

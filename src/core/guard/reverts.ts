import { someOf } from '../base/format';
import { groupBy } from '../base/lists';
import { word } from '../base/safe-text';
import { headAt, headStamp, isObjectId } from '../git/head';
import { type ObjectReader, withObjects } from '../git/objects';
import { objectNamed } from '../git/revisions';
import type { Journal } from '../journal/journal';
import { JOURNAL_LIMITS, type RecordedChange } from '../journal/records';
import { bytesOf, versionsOf } from '../journal/versions';
import { readWorkingFile } from '../journal/working-file';
import type { EventDraft } from '../state/board/event';
import { PAIR_ITSELF } from '../state/model/participant';
import type { State } from '../state/model/state';
import { recentCommits } from '../state/participants/commits';
import { namesInSessionOf } from '../state/participants/identify';
import { peersOf, presenceOf } from '../state/participants/presence';
import { TOUCH_LIFETIME_MS } from '../state/participants/touches';
import type { Objection } from './events';

import { Holds } from './holds';
import type { CheckoutPlan } from './plan';
import { describe, howToAsk, type Suggest, subjectOf } from './wording';

// Once committed, lines have no owner. A copy of the file from before the commit, written back or
// committed from a stale index, would take them out again with nobody the wiser.

const MOST_FILES = 200;

type Text = (objects: ObjectReader) => Promise<string> | string;

/** One file going from one content to another. */
interface Step {
  path: string;
  before: Text;
  after: Text;
  program?: string;
  isCommit?: boolean;
}

interface Revert extends Step {
  holder: string;
  commit: string;
}

/** Where the new content is known beforehand. */
export async function objectionToReverts(
  plan: CheckoutPlan,
  state: State,
  holds: Holds,
  suggest: Suggest,
): Promise<Objection | undefined> {
  const writes = plan.effects.flatMap((effect): Step[] => {
    const content = effect.action === 'overwrite' ? effect.content : undefined;
    const { path, program } = effect;
    return content
      ? [{ path, program, before: inWorkingTree(state, path), after: () => content.toString() }]
      : [];
  });
  const commits = plan.headChanges.flatMap(({ staged = [], program }) =>
    [...staged].map(
      ([path, oid]): Step => ({
        path,
        program,
        isCommit: true,
        before: inHead(state, path),
        after: (objects) => blobText(objects, oid),
      }),
    ),
  );
  const reverts = (await findReverts([...writes, ...commits], state, holds)).filter(
    ({ holder, path }) => !holds.isAllowedBy(holder, path),
  );
  const working = reverts.find(({ holder }) => presenceOf(state, holder).presence === 'working');
  const first = working ?? reverts[0];
  if (!first) return undefined;

  const { holder, commit, program = '', isCommit } = first;
  const paths = reverts.filter((each) => each.commit === commit).map(({ path }) => path);
  const instead = isCommit
    ? `Your index is older than that commit. To commit only your own lines: ${suggest('commit', '-m', '<message>')}`
    : 'Your copy is older than that commit. Read the file again, and make your change with a targeted edit.';
  return {
    verdict: working ? 'refuse' : 'ask',
    reasons: [
      `${subjectOf(program)} would undo ${commit.slice(0, 7)}, a commit by ${describe(state, holder)}, in ${someOf(paths, 4)}.`,
    ],
    advice: [instead, howToAsk(holder, suggest)],
    paths: paths.slice(0, 20),
    obstacles: [{ holder }],
  };
}

interface FinishedCall {
  agent: string;
  /** What it wrote that the guard could not foresee. */
  changes: RecordedChange[];
  hasHeadMoved: boolean;
}

/** Where it shows only afterwards. Gives what to post, and what the agent should hear. */
export async function newsOfReverts(
  { agent, changes, hasHeadMoved }: FinishedCall,
  journal: Journal,
  state: State,
) {
  const writes = changes
    .filter(({ path }) => journal.entry(path)?.content !== undefined)
    .map(({ path, version }): Step => {
      const before: Text = (objects) => {
        const earlier = versionsOf(journal, path, 5).find(({ number }) => number === version - 1);
        return earlier?.sheet
          ? String(bytesOf(journal, earlier) ?? '')
          : inHead(state, path)(objects);
      };
      return { path, before, after: inWorkingTree(state, path) };
    });
  // A commit from a stale index leaves the working tree as it was, with the lines that it dropped.
  const commits = (hasHeadMoved ? journal.changedPaths() : []).map(
    (path): Step => ({
      path,
      isCommit: true,
      before: inWorkingTree(state, path),
      after: inHead(state, path),
    }),
  );

  const reverts = await findReverts(
    [...writes, ...commits],
    state,
    new Holds(state, namesInSessionOf(state, agent)),
  );
  const posts: EventDraft[] = [];
  const notices: string[] = [];
  for (const group of groupBy(
    reverts,
    ({ commit, isCommit }) => `${commit} ${isCommit}`,
  ).values()) {
    const { holder, commit, isCommit } = group[0] as Revert;
    const refs = group.map(({ path }) => path);
    const remedy = isCommit
      ? 'The working tree still has those lines, to be committed again.'
      : `To see what is missing: git show ${commit.slice(0, 7)}`;
    const text = `A call of ${word(agent)} undid ${commit.slice(0, 7)}, a commit by ${word(holder)}, in ${someOf(refs)}. ${remedy}`;
    posts.push({ agent: PAIR_ITSELF, kind: 'notice', text, refs, to: holder });
    notices.push(`Pair: ${text}\nThey have been told.`);
  }
  return { posts, notices };
}

async function findReverts(steps: Step[], state: State, holds: Holds): Promise<Revert[]> {
  const peers = peersOf(state, '')
    .map(({ name }) => name)
    .filter((name) => !holds.isOwn(name));
  if (steps.length === 0 || peers.length === 0) return [];
  const candidates = [...recentCommits(state, state.now - TOUCH_LIFETIME_MS)]
    .filter(([commit]) => isObjectId(commit))
    // What is committed to a branch stays in the working tree as its author's lines.
    .filter(
      ([, { agent, ts, data }]) =>
        peers.includes(agent) && !data?.branch && state.now - Date.parse(ts) < TOUCH_LIFETIME_MS,
    )
    .flatMap(([commit, { agent: holder, refs }]) =>
      steps
        .filter(({ path }) => refs.length === 0 || refs.includes(path))
        .map((step) => ({ ...step, holder, commit })),
    );
  if (candidates.length === 0) return [];

  return withObjects(state.repo, async (objects) => {
    const reverts: Revert[] = [];
    const parents = new Map<string, string>();
    for (const commit of new Set(candidates.map((each) => each.commit))) {
      parents.set(commit, (await objectNamed(state.repo, `${commit}^`, 'commit')) ?? '');
    }
    for (const candidate of candidates.slice(-MOST_FILES)) {
      const { commit, path, before, after } = candidate;
      const [old, made] = [
        await objects.fileAt(parents.get(commit) ?? '', path),
        await objects.fileAt(commit, path),
      ];
      if (old?.oid === made?.oid) continue;
      const [oldText, madeText] = [
        await blobText(objects, old?.oid),
        await blobText(objects, made?.oid),
      ];
      if (undoes(oldText, madeText, await before(objects), await after(objects)))
        reverts.push(candidate);
    }
    return reverts;
  });
}

/** Whether going from `before` to `after` takes back most of what a commit from `old` to `made` did. */
function undoes(old: string, made: string, before: string, after: string): boolean {
  const counted = (text: string) =>
    groupBy(
      text.split('\n').map((line) => line.trim()),
      (line) => line,
    );
  const counts = [old, made, before, after].map(counted);
  let [standing, undone] = [0, 0];
  for (const line of new Set([...(counts[0]?.keys() ?? []), ...(counts[1]?.keys() ?? [])])) {
    const [inOld = 0, inMade = 0, inBefore = 0, inAfter = 0] = counts.map(
      (each) => each.get(line)?.length,
    );
    const direction = Math.sign(inMade - inOld);
    if (line === '' || direction * (inBefore - inOld) <= 0) continue;
    standing++;
    if (direction * (inAfter - inBefore) < 0) undone++;
  }
  // A writer that keeps the commit's new words has seen it, and has changed those lines on purpose.
  const [oldWords, afterWords] = [new Set(wordsIn(old)), new Set(wordsIn(after))];
  const newWords = wordsIn(made).filter((each) => !oldWords.has(each));
  const hasSeenIt = newWords.filter((each) => afterWords.has(each)).length * 2 > newWords.length;
  return undone * 2 > standing && !hasSeenIt;
}

function wordsIn(text: string): string[] {
  return text.match(/[\p{L}\p{N}_]+/gu) ?? [];
}

function inWorkingTree({ repo }: State, path: string): Text {
  return () => String(readWorkingFile(repo, path).bytes ?? '');
}

function inHead({ repo }: State, path: string): Text {
  return async (objects) => {
    const head = await headAt(repo, headStamp(repo));
    return blobText(objects, (await objects.fileAt(head, path))?.oid);
  };
}

async function blobText(objects: ObjectReader, oid: string | undefined): Promise<string> {
  return String((oid && (await objects.blob(oid, JOURNAL_LIMITS.fileBytes))) ?? '');
}

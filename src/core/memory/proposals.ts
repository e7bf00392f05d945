// A rule that an agent wants, or its change to an entry of the person's, waits as a decision with
// the proposal attached. Memory is untouched until the person accepts. What they are shown and what
// is then written both come from that attachment, so the two cannot differ.
import * as z from 'zod/mini';
import { PairError } from '../base/errors';
import { clip } from '../base/format';
import { parseObject } from '../base/json';
import type { Repo, Scope } from '../base/repo';
import { quoted, word } from '../base/safe-text';
import { refuseSecrets } from '../base/secrets';
import { findHunks } from '../ownership/hunks';
import { attach, readAttachment } from '../state/board/attachments';
import type { BoardEvent } from '../state/board/event';
import { decisionEvent } from '../state/folds/decision';
import { readFolds } from '../state/folds/read';
import { PERSON } from '../state/model/participant';
import { updateState } from '../state/update';
import { KINDS } from './entries/format';
import { openMemory } from './open';
import { vouchForRule } from './persons';
import { type FullEntry, getEntry } from './read';
import { addEntry, asBody, checkedTitle, type Edit, editEntry, type NewEntry } from './write';

/** For each agent. More would bury the decisions that others wait for. */
const MOST_OPEN = 10;

const CONTENT = z.object({
  title: z.string(),
  kind: z.enum(KINDS),
  paths: z.array(z.string()),
  text: z.string(),
  isArchived: z.boolean(),
});
/** Without `entry`, a new one is proposed. */
const PROPOSAL = z.object({
  entry: z.optional(z.object({ id: z.string(), before: CONTENT })),
  after: CONTENT,
});

type Content = z.output<typeof CONTENT>;
type Proposal = z.output<typeof PROPOSAL>;

export interface Proposed {
  /** The id of the decision. */
  proposal: string;
  title: string;
}

export async function proposeRule(scope: Scope, agent: string, rule: NewEntry): Promise<Proposed> {
  const { title, kind, paths, text } = rule;
  await refuseSecrets([title, text, ...paths].join('\n'));
  return propose(scope, agent, { after: tidied({ title, kind, paths, text, isArchived: false }) });
}

export function proposeEdit(
  scope: Scope,
  agent: string,
  entry: FullEntry,
  edit: Edit,
): Promise<Proposed> {
  const before = contentOf(entry);
  const after = tidied({
    title: edit.title ?? before.title,
    kind: edit.kind ?? before.kind,
    paths: edit.paths ?? before.paths,
    text: [edit.text ?? before.text, edit.append].filter(Boolean).join('\n\n'),
    isArchived: edit.isArchived ?? before.isArchived,
  });
  if (isSame(before, after)) throw new PairError('usage', 'That would change nothing.');
  return propose(scope, agent, { entry: { id: entry.id, before }, after });
}

function contentOf({ title, kind, paths, text, supersededBy }: FullEntry): Content {
  return { title, kind, paths, text, isArchived: supersededBy !== undefined };
}

/** As it would be stored. */
function tidied(content: Content): Content {
  return {
    ...content,
    title: checkedTitle(content.title),
    text: asBody(content.text).slice(1, -1),
  };
}

function isSame(first: unknown, second: unknown): boolean {
  return JSON.stringify(first) === JSON.stringify(second);
}

/** It takes the place of the agent's earlier proposal on the same subject. */
async function propose(scope: Scope, agent: string, proposal: Proposal): Promise<Proposed> {
  const { entry, after } = proposal;
  const subject = entry?.id ?? after.title;
  const file = { name: 'proposal.json', bytes: Buffer.from(JSON.stringify(proposal)) };

  const { id } = await updateState(scope, (draft) => {
    const own = readFolds(draft.repo).decisions.filter(
      (each) => each.type === 'rule' && each.agent === agent,
    );
    const earlier = own.find(({ about }) => about.subject === subject);
    if (earlier) {
      draft.post({ agent, kind: 'done', text: 'Proposed anew.', to: PERSON, replyTo: earlier.id });
    } else if (own.length >= MOST_OPEN) {
      throw new PairError('limit', `${MOST_OPEN} proposals of yours wait for the person already.`);
    }
    return draft.post({
      ...decisionEvent({ type: 'rule', agent, text: headlineOf(proposal), about: { subject } }),
      attachments: [attach(draft.repo, file, { withPreview: false })],
    });
  });
  return { proposal: id, title: clip(after.title, 120) };
}

function readProposal(repo: Repo, { attachments: [file] = [] }: BoardEvent): Proposal | undefined {
  try {
    return file && PROPOSAL.safeParse(parseObject(readAttachment(repo, file).toString())).data;
  } catch {
    return undefined;
  }
}

/** All that accepting would write. Undefined when the proposal was deleted or changed. */
export function describeProposed(repo: Repo, event: BoardEvent): string | undefined {
  const proposal = readProposal(repo, event);
  if (!proposal) return undefined;
  const { entry, after } = proposal;
  const details = entry
    ? differences(entry.before, after)
    : [`Paths: ${listed(after)}`, after.text];
  return [headlineOf(proposal), ...details].filter(Boolean).join('\n');
}

function headlineOf({ entry, after }: Proposal): string {
  if (!entry) return `Add the ${after.kind} ${quoted(after.title)}?`;
  const { kind, title, isArchived } = entry.before;
  const verb = isArchived === after.isArchived ? 'Change' : isArchived ? 'Restore' : 'Archive';
  return `${verb} the ${kind} ${quoted(title)}?`;
}

function listed({ paths }: Content): string {
  return (
    paths.map((path) => (path === '.' ? 'the whole repository' : word(path))).join(', ') || 'none'
  );
}

function differences(before: Content, after: Content): string[] {
  const [old, now] = [before, after].map(({ text }) => text.split('\n').filter(Boolean)) as [
    string[],
    string[],
  ];
  return [
    before.title === after.title ? '' : `New title: ${quoted(after.title)}`,
    before.kind === after.kind ? '' : `New kind: ${after.kind}`,
    isSame(before.paths, after.paths)
      ? ''
      : `New paths: ${listed(after)} (before: ${listed(before)})`,
    // To make a rule of a lesson is to accept all of its text.
    before.kind === after.kind ? '' : `Text: ${before.text || 'none'}`,
    ...findHunks(old, now).flatMap(({ oldStart, oldEnd, newStart, newEnd }) => [
      ...old.slice(oldStart, oldEnd).map((line) => `- ${line}`),
      ...now.slice(newStart, newEnd).map((line) => `+ ${line}`),
    ]),
  ];
}

/** Accepting twice, as from two windows, writes once. */
export async function acceptProposed(scope: Scope, event: BoardEvent): Promise<void> {
  const proposal = readProposal(scope.repo, event);
  if (!proposal) throw new PairError('not-found', 'The proposal was deleted or changed.');
  const { entry, after } = proposal;
  const saved = entry
    ? await changeEntry(scope, event.agent, entry, after)
    : ((await findEqual(scope, after)) ??
      (await addEntry(scope, { ...after, author: event.agent })));
  if (!after.isArchived) vouchForRule(scope.repo, saved);
}

async function findEqual(scope: Scope, content: Content): Promise<FullEntry | undefined> {
  const { catalog } = await openMemory(scope);
  for (const { id } of catalog.live.filter(({ title }) => title === content.title)) {
    const entry = await getEntry(scope, id);
    if (isSame(contentOf(entry), content)) return entry;
  }
  return undefined;
}

async function changeEntry(
  scope: Scope,
  agent: string,
  { id, before }: NonNullable<Proposal['entry']>,
  after: Content,
) {
  const entry = await getEntry(scope, id);
  if (isSame(contentOf(entry), after)) return entry;
  if (!isSame(contentOf(entry), before)) {
    throw new PairError(
      'refused',
      `Nothing was changed: ${quoted(entry.title)} was edited after this was proposed. Reject it, and it can be proposed anew.`,
    );
  }
  const changed = <Key extends keyof Content>(key: Key) =>
    isSame(before[key], after[key]) ? undefined : after[key];
  return editEntry(scope, id, {
    version: entry.version,
    title: changed('title'),
    kind: changed('kind'),
    paths: changed('paths'),
    text: changed('text'),
    isArchived: changed('isArchived'),
    editor: changed('isArchived') === undefined ? agent : undefined,
  });
}

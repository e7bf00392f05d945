import { join } from 'node:path';
import { PairError } from '../base/errors';
import { asString, type JsonObject } from '../base/json';
import type { Scope } from '../base/repo';
import { quoted } from '../base/safe-text';
import { decisionEvent } from '../state/folds/decision';
import { readFolds } from '../state/folds/read';
import { PAIR_ITSELF, PERSON } from '../state/model/participant';
import { updateState } from '../state/update';
import { readText } from '../store/files';
import { writeNote } from '../store/notes';
import { type Catalog, type Entry, isLive } from './entries/catalog';
import { ARCHIVED } from './entries/entry';
import { changeNote } from './entries/front-matter';
import { linkGraphOf } from './entries/links';
import { rowOf } from './entries/term-table';
import { memoryFolders, prepareHome, underLock } from './folders';
import { mayStandFor, saysNothing } from './meaning';
import { openMemory } from './open';
import { isPersons } from './persons';
import { findRepeats } from './ranking/similarity';
import { findEntry } from './read';
import { rewriteEntry } from './write';

const DUPLICATE = 0.8;

interface EntryVersion {
  id: string;
  version: string;
  title: string;
}

/** Plain data. It holds the versions that it was made for, and applies to no others. */
export type Proposal =
  | { action: 'merge'; entry: EntryVersion; into: EntryVersion; similarity: number }
  | { action: 'archive'; entry: EntryVersion };

const asVersion = ({ id, version, title }: Entry): EntryVersion => ({ id, version, title });

/** No entry is the subject of two proposals, and none that is kept is the subject of one. */
export async function proposeTidying(scope: Scope): Promise<Proposal[]> {
  const { catalog } = await openMemory(scope);
  const { backlinks } = linkGraphOf(catalog);
  // An entry with no text may still matter: its title can be the whole lesson, and one that
  // others link to serves as a tag.
  const isEmpty = (entry: Entry) =>
    entry.isStub &&
    entry.paths.length === 0 &&
    entry.kind !== 'rule' &&
    saysNothing(entry.title) &&
    !backlinks.has(entry);
  const stubs = new Set(catalog.live.filter(isEmpty));
  const others = catalog.live.filter((entry) => !stubs.has(entry)).sort(byWorth(catalog));
  return [
    ...Array.from(
      findRepeats(catalog, others, DUPLICATE, mayStandFor),
      ([entry, original]): Proposal => ({
        action: 'merge',
        entry: asVersion(entry),
        into: asVersion(original.entry),
        similarity: Number(original.similarity.toFixed(2)),
      }),
    ),
    ...Array.from(stubs, (entry): Proposal => ({ action: 'archive', entry: asVersion(entry) })),
  ];
}

/** Of duplicates, the one to keep is the one that agents are told of, then the person's, then the fuller. */
function byWorth({ table }: Catalog): (a: Entry, b: Entry) => number {
  const force = ({ kind }: Entry) => ['lesson', 'rule'].indexOf(kind);
  const size = ({ row }: Entry) => rowOf(table, row).length;
  return (a, b) =>
    force(b) - force(a) ||
    Number(isPersons(b)) - Number(isPersons(a)) ||
    size(b) - size(a) ||
    a.id.localeCompare(b.id);
}

/** Marks each entry superseded. One that has changed since stops the work there. */
export async function applyProposals(scope: Scope, proposals: Proposal[]): Promise<void> {
  await prepareHome(scope);
  const memory = await openMemory(scope);
  for (const proposal of proposals) {
    const entry = findEntry(memory.catalog, proposal.entry.id);
    const successor =
      proposal.action === 'merge' ? successorFor(memory.catalog, proposal.into) : ARCHIVED;
    if (entry.supersededBy === successor) continue;
    if (entry.version !== proposal.entry.version) throw outdated(entry);
    await rewriteEntry(scope, memory, entry, entry.version, (note) =>
      changeNote(note, { superseded_by: successor }),
    );
  }
  await openMemory(scope);
}

function successorFor(catalog: Catalog, { id, version }: EntryVersion): string {
  const entry = findEntry(catalog, id);
  if (entry.version !== version || !isLive(entry)) throw outdated(entry);
  return id;
}

function outdated({ title }: Entry): PairError {
  return new PairError(
    'refused',
    `${quoted(title)} has changed since this was proposed. Tidy again.`,
  );
}

const SKIPPED_FILE = 'memory-skipped.txt';
/** More would bury the decisions that agents wait for. */
const MOST_OPEN = 10;

/** Equal for proposals about the same versions. */
function keyOf(proposal: Proposal): string {
  const subjects = proposal.action === 'merge' ? [proposal.entry, proposal.into] : [proposal.entry];
  return subjects.map(({ id, version }) => `${id}@${version}`).join(' ');
}

export function describeProposal(proposal: Proposal): string {
  const named = ({ id, title }: Proposal['entry']) => `${id} ${quoted(title)}`;
  if (proposal.action === 'archive') return `archive the empty ${named(proposal.entry)}`;
  const alike = Math.round(proposal.similarity * 100);
  return `merge ${named(proposal.entry)} into ${named(proposal.into)} (${alike}% alike)`;
}

/** Those that the person has not skipped. */
export async function openProposals(scope: Scope): Promise<Proposal[]> {
  const skipped = new Set(readSkipped(scope).split('\n'));
  return (await proposeTidying(scope)).filter((each) => !skipped.has(keyOf(each)));
}

/** Raises the first proposals as decisions, once each, and withdraws those that no longer stand. */
export async function raiseProposals(scope: Scope, proposals: Proposal[]): Promise<void> {
  const raised = () => readFolds(scope.repo).decisions.filter(({ type }) => type === 'memory');
  if (proposals.length === 0 && raised().length === 0) return;
  await updateState(scope, (draft) => {
    const wanted = new Map(proposals.slice(0, MOST_OPEN).map((each) => [keyOf(each), each]));
    for (const { id, about } of raised()) {
      if (wanted.delete(asString(about.proposal) ?? '')) continue;
      draft.post({
        agent: PAIR_ITSELF,
        kind: 'done',
        text: 'No longer proposed.',
        to: PERSON,
        replyTo: id,
      });
    }
    for (const [key, proposal] of wanted) {
      const text = `Tidy memory: ${describeProposal(proposal)}? Nothing is deleted, and \`pair memory restore ${proposal.entry.id}\` reverses it.`;
      draft.post(
        decisionEvent({ type: 'memory', agent: PAIR_ITSELF, text, about: { proposal: key } }),
      );
    }
  });
}

/** Anyone can write the board, so a decision only names a proposal, which is worked out again here. */
export async function answerProposal(
  scope: Scope,
  about: JsonObject,
  choice?: string,
): Promise<void> {
  const proposal = (await proposeTidying(scope)).find((each) => keyOf(each) === about.proposal);
  if (choice !== 'apply') return proposal && skip(scope, proposal);
  if (proposal) return applyProposals(scope, [proposal]);
  throw new PairError(
    'refused',
    'Memory has changed since this was proposed. Run pair memory tidy again.',
  );
}

function readSkipped(scope: Scope): string {
  return readText(join(memoryFolders(scope.repo).common, SKIPPED_FILE)) ?? '';
}

function skip(scope: Scope, proposal: Proposal): Promise<void> {
  const folders = memoryFolders(scope.repo);
  return underLock(scope, folders, async () =>
    writeNote(folders.common, SKIPPED_FILE, `${readSkipped(scope)}${keyOf(proposal)}\n`),
  );
}

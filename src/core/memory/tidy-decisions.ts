import { join } from 'node:path';
import { decisionEvent } from '../decisions/decision';
import { PairError } from '../errors';
import { readFolds } from '../folds/read';
import { asString, type JsonObject } from '../json';
import { PAIR_ITSELF } from '../participants/participant';
import type { Scope } from '../scope';
import { updateState } from '../state/update';
import { readText } from '../store/files';
import { writeNote } from '../store/notes';
import { quoted } from '../text/safe';
import { memoryFolders } from './folders';
import { underLock } from './home';
import { applyProposals, type Proposal, proposeTidying } from './tidy';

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
      draft.post({ agent: PAIR_ITSELF, kind: 'done', text: 'No longer proposed.', replyTo: id });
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

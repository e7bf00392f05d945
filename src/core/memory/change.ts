// Who may change memory. Lessons are free, and bear their authors' names. Rules, and whatever the
// person wrote, are the person's: what an agent wants of those becomes a proposal.
import { PairError } from '../base/errors';
import type { Scope } from '../base/repo';
import { quoted } from '../base/safe-text';
import { UNKNOWN } from '../journal/by-author';
import type { Caller } from '../state/model/participant';
import { nameOf } from '../state/participants/identify';
import { readState } from '../state/update';
import { isPersons, vouchForRule } from './persons';
import type { Proposed } from './proposals';
import { type EntryLabel, getEntry } from './read';
import { addEntry, checkEdit, checkVersion, type Edit, editEntry, type NewEntry } from './write';

export async function addOrPropose(scope: Scope, caller: Caller, entry: NewEntry) {
  const author = writerOf(scope, caller);
  if (entry.kind === 'rule' && !caller.isPerson) {
    return (await import('./proposals')).proposeRule(scope, author, entry);
  }
  const added = await addEntry(scope, { ...entry, author });
  if (caller.isPerson) vouchForRule(scope.repo, added);
  return added;
}

export async function editOrPropose(
  scope: Scope,
  caller: Caller,
  name: string,
  edit: Edit,
): Promise<EntryLabel | Proposed> {
  await checkEdit(edit);
  const entry = await getEntry(scope, name);
  const writer = writerOf(scope, caller);
  if (edit.isArchived === (entry.supersededBy !== undefined)) {
    const state = edit.isArchived ? 'superseded already' : 'not superseded';
    throw new PairError('refused', `${quoted(entry.title)} is ${state}.`);
  }
  // It may have been the person who put it away.
  const isRestored = edit.isArchived === false;
  if (!caller.isPerson && (isPersons(entry) || edit.kind === 'rule' || isRestored)) {
    checkVersion(entry, edit.version);
    return (await import('./proposals')).proposeEdit(scope, writer, entry, edit);
  }
  const editor = edit.isArchived === undefined ? writer : undefined;
  const saved = await editEntry(scope, entry.id, { ...edit, editor });
  if (caller.isPerson && editor) vouchForRule(scope.repo, saved);
  return saved;
}

/** An entry without an author would pass for the person's. */
function writerOf(scope: Scope, caller: Caller): string {
  return nameOf(readState(scope), caller) ?? UNKNOWN;
}

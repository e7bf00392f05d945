import { idOf } from '../base/ids';
import type { Repo } from '../base/repo';
import { commonGitFolder } from '../git/folders';
import { isAnyPerson, PERSON } from '../state/model/participant';
import { addReceipts, hasReceipt } from '../store/receipts';
import type { Summary } from './entries/entry';

/** Whether only the person may change the entry. One without an author was written by hand. */
export function isPersons({
  kind,
  author = PERSON,
  editedBy = [],
}: Pick<Summary, 'kind' | 'author' | 'editedBy'>): boolean {
  return kind === 'rule' || [author, ...editedBy].some(isAnyPerson);
}

type Rule = Pick<Summary, 'id' | 'title' | 'kind'>;

/** An agent can write an entry's file, so the title that the person chose is noted elsewhere. */
export function vouchForRule(repo: Repo, entry: Rule): void {
  if (entry.kind === 'rule') addReceipts([digestOf(repo, entry)]);
}

export function isVouchedRule(repo: Repo, entry: Rule): boolean {
  return entry.kind === 'rule' && hasReceipt(digestOf(repo, entry));
}

function digestOf(repo: Repo, { id, title }: Rule): string {
  return idOf(JSON.stringify([commonGitFolder(repo), id, title]));
}

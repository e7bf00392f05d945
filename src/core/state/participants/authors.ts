import { join } from 'node:path';
import type { Repo } from '../../base/repo';
import { folderToRead } from '../../journal/journal';
import { readText } from '../../store/files';
import { AUTHORS_FILE } from '../../store/journal-files';
import type { Transaction } from '../../store/transaction';
import { parseParticipants, serializeParticipants } from '../model/files';
import type { Participant } from '../model/participant';
import { newInbox } from './join';

// The journal knows authors by name, and outlives `.pair/`. So it keeps which session each name was.

function readAuthors(repo: Repo): Participant[] {
  return parseParticipants(readText(join(folderToRead(repo), AUTHORS_FILE)) ?? '') ?? [];
}

/** In a transaction of the journal. Those who are no longer an author are dropped. */
export function keepAuthors(
  repo: Repo,
  transaction: Transaction,
  writers: readonly Participant[],
  isAuthor: (name: string) => boolean,
): void {
  const kept = readAuthors(repo);
  const identityOf = ({ name, joined, session }: Participant) =>
    JSON.stringify([name, joined, session]);
  const known = new Set(kept.map(identityOf));
  if (writers.every((writer) => known.has(identityOf(writer)))) return;

  const others = kept.filter(
    ({ name }) => !writers.some((writer) => writer.name === name) && isAuthor(name),
  );
  const records = writers.map(
    ({ name, chosen, session, parent, joined, lastSeen, lastHook, gone }) => {
      return { name, chosen, session, parent, joined, lastSeen, lastHook, gone, inbox: '' };
    },
  );
  transaction.write(AUTHORS_FILE, serializeParticipants([...others, ...records]));
}

/**
 * Rebuilds the participants after `.pair/` was deleted. Each counts as idle until it calls again,
 * and keeps the touches on its files.
 */
export function recallAuthors(repo: Repo, now: number): Participant[] {
  return readAuthors(repo).map((author) => ({
    ...author,
    inbox: newInbox(repo),
    keepsName: true,
    activity: author.lastHook ? { turns: [{ start: 0, end: now }], calls: [] } : undefined,
  }));
}

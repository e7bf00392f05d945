import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { DAY, MINUTE } from '../base/format';
import { sumOf } from '../base/lists';
import type { Scope } from '../base/repo';
import { changeJournal } from '../journal/change';
import { format1Folder, type Journal, readJournal } from '../journal/journal';
import { JOURNAL_LIMITS, type Recorded, type Version } from '../journal/records';
import { readTurnRecords, readTurns, type TurnRecord } from '../journal/turns';
import { dropVersions, versionsByFile } from '../journal/version-logs';
import { recentLosses, sheetOf } from '../journal/versions';
import { removeFile } from '../store/files';
import { INDEX_FILE, LOSSES_FILE, TURNS_FILE } from '../store/journal-files';
import { listObjects, removeObjects } from '../store/objects';
import type { Transaction } from '../store/transaction';

export function isPruningDue({ header: { pruned = 0, grown = 0 } }: Journal, now: number): boolean {
  return Math.abs(now - pruned) > DAY || grown > JOURNAL_LIMITS.storeBytes / 8;
}

const MOST_LOSSES = 10_000;
const BYTES_PER_VERSION = 4096;
/** Another process may have written an object that it has not yet named in the index. */
const GRACE_MS = MINUTE;

/** Drops old versions. What a changed file holds now, and who owns it, is never dropped. */
export async function prune(scope: Scope, storeBytes = JOURNAL_LIMITS.storeBytes): Promise<void> {
  const journal = readJournal(scope.repo);
  const { folder, header } = journal;
  const change = (body: (transaction: Transaction) => void) => changeJournal(scope, body);
  // The first recording may be a large one, and has nothing old to drop.
  if (header.pruned === undefined && (header.grown ?? 0) < storeBytes / 8) {
    return change((transaction) => {
      const current = readJournal(scope.repo);
      current.header.pruned = scope.now();
      current.save(transaction);
    });
  }
  const started = scope.now();
  const objects = listObjects(folder);
  const withPieces = (ids: string[]) =>
    new Set(ids.flatMap((id) => [id, ...(objects.get(id)?.pieces ?? [])]));
  const sizeOf = (ids: string[]) => sumOf(ids, (id) => objects.get(id)?.size ?? 0);
  const needed = withPieces(journal.knownPaths().flatMap((path) => objectsInUse(journal, path)));
  // A clock that has jumped ahead must not age everything at once, so the last pruning's counts too.
  const { pruned = 0 } = header;
  const oldest = Math.min(scope.now(), pruned) - JOURNAL_LIMITS.keepMs;

  const dropped: Version[] = [];
  let total = sizeOf([...needed]);
  for (const { version, time } of byWorth(journal)) {
    const ids = [...withPieces(objectsOf(version))].filter((id) => !needed.has(id));
    const size = BYTES_PER_VERSION + sizeOf(ids);
    if (time < oldest || total + size > storeBytes) {
      dropped.push(version);
      continue;
    }
    total += size;
    for (const id of ids) needed.add(id);
  }

  await dropVersions(journal, dropped, change);
  await change((transaction) => {
    const current = readJournal(scope.repo);
    const rewrite = (name: string, newestFirst: object[]) => {
      const lines = newestFirst.map((record) => `${JSON.stringify(record)}\n`).reverse();
      if (lines.length > 0) transaction.write(name, lines.join(''));
      else removeFile(join(folder, name));
    };

    const losses = recentLosses(current, MOST_LOSSES).filter(({ time }) => time >= oldest);
    rewrite(LOSSES_FILE, losses);
    rewrite(TURNS_FILE, turnRecordsToKeep(current, oldest));
    Object.assign(current.header, { pruned: scope.now(), grown: 0 });
    current.save(transaction);
  });
  await removeObjects(folder, objects, { needed, time: started - GRACE_MS }, change);
  removeFormat1(scope, oldest);
}

function turnRecordsToKeep(journal: Journal, oldest: number): TurnRecord[] {
  const turns = readTurns(journal).filter(
    (turn) => turn.start >= oldest || turn.uncommitted.length > 0,
  );
  const ids = new Set(turns.map(({ id }) => id));
  return readTurnRecords(journal).filter(({ turn }) => ids.has(turn));
}

/** The journal of format 1 goes once no program of that release has written it for a long time. */
function removeFormat1({ repo }: Scope, oldest: number): void {
  const folder = format1Folder(repo);
  const written = statSync(join(folder, INDEX_FILE), { throwIfNoEntry: false })?.mtimeMs;
  if (written !== undefined && written < oldest) rmSync(folder, { recursive: true, force: true });
}

/**
 * Every version, with the time at which it was replaced. The most worth keeping come first: each
 * file's latest and those before and after a loss, then the rest by age.
 */
function byWorth(journal: Journal): { version: Version; time: number }[] {
  const takes = (version?: Version) => Boolean(version?.losses || version?.isDiscard);
  return [...versionsByFile(journal)]
    .flatMap((versions) => {
      return versions.map((version, at) => {
        const next = versions[at - 1];
        const time = next?.time ?? (version.sheet ? Number.MAX_SAFE_INTEGER : version.time);
        return { version, time, worth: Number(!next || takes(version) || takes(next)) };
      });
    })
    .sort((a, b) => b.worth - a.worth || b.time - a.time);
}

function objectsOf({ basis, content, sheet }: Recorded): string[] {
  return [basis.id, content, sheet].filter((id) => id !== undefined);
}

/**
 * The objects that a changed file needs. For a binary, that includes each earlier author's content,
 * which an undo would bring back.
 */
function objectsInUse(journal: Journal, path: string): string[] {
  const entry = journal.entry(path);
  if (!entry) return [];
  const changes = entry.isWhole ? sheetOf(journal, entry).changes : [];
  const contents = changes.flatMap(({ edits }) => edits.flatMap(({ lines }) => lines));
  return [...objectsOf(entry), ...contents, ...(entry.planned ? [entry.planned.sheet] : [])];
}

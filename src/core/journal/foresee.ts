import { FILE_MODE } from '../git/modes';
import { advance, targetFor } from './advance';
import { sheetOf } from './content';
import type { Loss } from './entry';
import type { Journal } from './journal';
import { lossesIn } from './losses';
import { contentOf } from './sheet';

/**
 * Who would lose uncommitted work if `writer` gave the file this content, or deleted it. It goes by
 * what is recorded, runs no git, and leaves out the writer's own losses.
 */
export function whoseLinesWouldGo(
  journal: Journal,
  path: string,
  bytes: Buffer | undefined,
  writer?: string,
): Loss[] {
  const summary = journal.summary(path);
  const isOthers = ({ author }: { author?: string }) => writer === undefined || author !== writer;
  const entry = summary?.shares.some(isOthers) && !summary.isGenerated && journal.entry(path);
  if (!entry) return [];

  const current = contentOf(sheetOf(journal, entry));
  const file = { mode: bytes && (current.mode ?? entry.basis.mode ?? FILE_MODE), bytes };
  const [token = ''] = current.lines;
  const target = targetFor(journal, entry, entry.basis, file, (clean) =>
    clean && journal.object(token)?.equals(clean) ? token : 'other content',
  );
  const mark = { author: writer, time: 0 };
  return lossesIn(advance(journal, entry, target, mark, mark).taken).filter(isOthers);
}

import { SECOND } from '../../core/base/format';
import type { Scope } from '../../core/base/repo';
import type { Attribute } from '../../core/journal/records';
import { sheetOf } from '../../core/journal/versions';
import { revise } from '../../core/ownership/revise';
import {
  type Attribution,
  baseOf,
  cleanSheet,
  contentOf,
  type Mark,
  ownerOf,
  type Sheet,
} from '../../core/ownership/sheet';
import { withLinesOf } from '../../core/ownership/trace';
import { attributeToCalls, claimEvidence } from '../../core/recording/authors';
import { recordAndTell } from '../../core/recording/record';
import { PERSON } from '../../core/state/model/participant';
import { changeAuthors } from '../../core/work/rewrite';

/** A buffer that was written to disk. */
export interface Save {
  path: string;
  bytes: Uint8Array;
  /** Present when the person wrote any of it. */
  byPerson?: Attribution;
  /** The lines that something else wrote into the buffer, without trailing space. */
  foreignLines: string[];
  /** The agent that wrote those, where its hooks said so. */
  byAgent?: Attribution;
}

/** What the editor is about to write, and who wrote that into the buffer. */
export interface ComingSave {
  bytes: Uint8Array;
  by: Attribution;
}

/** A save that takes longer has failed. */
const SAVE_LIFETIME_MS = 30 * SECOND;

/** The saves under way. A recording that began earlier may be the first to find one of them. */
export class ExpectedSaves {
  private readonly saves = new Map<string, ComingSave & { since: number }>();

  expect(scope: Scope, path: string, save: ComingSave): void {
    this.saves.set(path, { ...save, since: scope.now() });
  }

  /** Gives the time at which the save began. */
  end(scope: Scope, path: string): number {
    const since = this.saves.get(path)?.since ?? scope.now();
    this.saves.delete(path);
    return since;
  }

  attribution(scope: Scope): Attribute {
    const byCalls = attributeToCalls(scope);
    return (path, found) => {
      const save = this.saves.get(path);
      const isRecent = save && scope.now() - save.since < SAVE_LIFETIME_MS;
      return isRecent && found?.equals(save.bytes) ? save.by : byCalls(path, found);
    };
  }
}

export async function recordSave(scope: Scope, save: Save, started: number): Promise<void> {
  const { path, bytes, byPerson, foreignLines, byAgent } = save;
  const byCalls = attributeToCalls(scope);
  const bySaver = byPerson ?? byAgent;
  // A program may have written the file again since.
  const attribute: Attribute = (_path, found) =>
    bySaver && found?.equals(bytes) ? bySaver : byCalls(path, found);
  const { journal } = await recordAndTell(scope, { paths: [path], attribute });
  const entry = journal.entry(path);
  if (!byPerson || !entry?.sheet || entry.isWhole) return;

  const recorded = sheetOf(journal, entry);
  const time = scope.now();
  const foreignMark = (): Mark => {
    const by = byAgent ?? byCalls(path, undefined) ?? claimEvidence(scope)(path, time);
    return { author: by?.author, evidence: by?.evidence, time };
  };
  const latest = recorded.changes.at(-1)?.mark;
  if (latest?.author !== PERSON || latest.time < started) return;
  const sheet =
    foreignLines.length > 0
      ? withForeignLines(recorded, foreignLines, foreignMark())
      : withPersonAsCreator(recorded, latest);
  if (sheet !== recorded) await changeAuthors(scope, [{ entry, sheet }], { ...byPerson, time });
}

/** Takes from the person those lines of this save that they did not type. */
function withForeignLines(sheet: Sheet, lines: string[], mark: Mark): Sheet {
  const foreign = new Set(lines.map((line) => Buffer.from(line).toString('latin1')));
  return withLinesOf(sheet, (line) => foreign.has(line.replace(/[ \t\r\n]+$/, '')), mark);
}

/**
 * A file made with `touch` starts empty and without an author. If the person then writes all of
 * it, they become its creator.
 */
function withPersonAsCreator(sheet: Sheet, mark: Mark): Sheet {
  const isUnclaimed = sheet.mode.base === undefined && sheet.changes[0]?.mark.author === undefined;
  if (!isUnclaimed || sheet.slots.some((slot) => ownerOf(slot)?.author !== PERSON)) return sheet;
  return revise(cleanSheet(baseOf(sheet), sheet), { mark, content: contentOf(sheet) }).sheet;
}

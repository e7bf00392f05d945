import { currentJournal } from '../core/recording/record';
import { loggedTurns } from '../core/work/check-log';
import type { Context } from '../operations/operation';
import { readChanges } from './changes';
import { preview } from './preview';
import { turnsByAuthor } from './turns';

/** What a page can read beside the operations, whose results would be too large for it. */
export const QUERIES = {
  changes: (context: Context, _input: object) => readChanges(context),
  preview,
  turns: async (context: Context, _input: object) =>
    turnsByAuthor(loggedTurns(await currentJournal(context)), context.now()),
};

export type Queries = typeof QUERIES;

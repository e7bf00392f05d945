import { PairError } from '../errors';
import type { Scope } from '../scope';
import type { Attribute, Change } from './entry';
import type { Journal } from './journal';
import { type Survey, type SurveyOptions, surveyFiles } from './survey';

const MOST_ATTEMPTS = 8;

export interface RecordOptions extends SurveyOptions {
  /** By default, the tool calls in flight decide. Where this gives no author, claims may. */
  attribute?: Attribute;

  /** Answers from memory, and stores nothing. */
  isDryRun?: boolean;
}

export interface Recording {
  changes: Change[];
  hasHeadMoved: boolean;
  isListed: Survey['isListed'];
  /** As it is afterwards. */
  journal: Journal;
}

/** Brings the journal up to date. Where nothing has changed, it takes no lock and loads little. */
export async function recordChanges(scope: Scope, options: RecordOptions = {}): Promise<Recording> {
  const changes: Change[] = [];
  let hasHeadMoved = false;
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    const survey = await surveyFiles(scope, options);
    const { header } = survey.journal;
    hasHeadMoved ||= header.head !== undefined && header.head !== survey.head;
    const isCurrent = header.stamp === survey.stamp && survey.paths.length === 0;
    const journal = isCurrent
      ? survey.journal
      : await (await import('./update')).updateJournal(scope, survey, options, changes);
    if (journal) return { changes, hasHeadMoved, isListed: survey.isListed, journal };
  }
  throw new PairError('git', 'HEAD kept moving while Pair recorded the changes. Try again.');
}

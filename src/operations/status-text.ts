import { basename } from 'node:path';
import { clipBytes, count, duration, fitLines, someOf } from '../core/base/format';
import { oneLine, quoted, word } from '../core/base/safe-text';
import type { FileChange, GitStatus } from '../core/git/status';
import type { AuthorTotals } from '../core/journal/by-author';
import type { BoardEvent } from '../core/state/board/event';
import { eventHeader } from '../core/state/board/render';
import { isRemoteName, PERSON } from '../core/state/model/participant';
import type { ParticipantView, Roster } from '../core/state/participants/roster';

export interface Status extends GitStatus, Roster {
  root: string;
  /** A merge, a rebase or their like that has stopped midway. */
  operation?: string;
  /** The caller's name. */
  you?: string;
  /** Where the caller's commits go, if not to HEAD. */
  ownBranch?: string;
  messages: BoardEvent[];
  problems: string[];
  authors: AuthorTotals[];
  /** How many of the changed files hold work that is committed to a branch. */
  onBranches: number;
  /** The paths in which work was overwritten lately. */
  lost: string[];
  openTasks: number;
  openDecisions: number;
  /** Until when the guard refuses nothing. */
  pausedUntil?: number;
}

// In bytes. Together they keep the reply under 1,200 for two participants at ordinary work, and always under 4,000.
const BUDGET = {
  header: 110,
  pending: 240,
  participant: 200,
  allParticipants: 2000,
  author: 36,
  allAuthors: 400,
  changes: 200,
  messages: 300,
  problems: 500,
};
const MESSAGE_PREVIEW_BYTES = 70;
const NOTE_PREVIEW_BYTES = 60;
const PROMPT_PREVIEW_BYTES = 40;

export function renderStatus(status: Status, now: number): string {
  return [
    clipBytes(header(status), BUDGET.header),
    ...pendingLines(status, now),
    ...participantLines(status, now),
    ...changeLines(status),
    ...messageLines(status.messages, now),
    ...fitLines(
      status.problems,
      BUDGET.problems,
      (problem) => `Problem: ${clipBytes(oneLine(problem), BUDGET.problems / 2)}`,
      rest,
    ),
  ].join('\n');
}

function rest(left: number): string {
  return `  and ${left} more (pair status --json)`;
}

function header({ branch, head, upstream, operation, you, ownBranch }: Status): string {
  const place = branch === undefined ? `Detached at ${head?.slice(0, 7)}` : `On ${word(branch)}`;
  const facts = [
    head === undefined && 'no commits yet',
    operation && `${operation} in progress`,
    upstream?.ahead && `${upstream.ahead} ahead`,
    upstream?.behind && `${upstream.behind} behind`,
  ].filter(Boolean);
  const own = ownBranch === undefined ? '' : ` Your commits go to ${word(ownBranch)}.`;
  return `${you === undefined ? '' : `You are ${word(you)}. `}${[place, ...facts].join(', ')}.${own}`;
}

function pendingLines(
  { openTasks, openDecisions, pausedUntil, lost }: Status,
  now: number,
): string[] {
  const facts = [
    lost.length > 0 && `Lost work in ${someOf(lost, 2)} (pair restore).`,
    openTasks > 0 && `${count(openTasks, 'open task')} (pair task list).`,
    openDecisions > 0 && `${count(openDecisions, 'decision')} for the person (pair decide).`,
    pausedUntil && `Refusals are paused for ${duration(pausedUntil - now)}.`,
  ].filter(Boolean);
  return facts.length > 0 ? [clipBytes(facts.join(' '), BUDGET.pending)] : [];
}

function participantLines(status: Status, now: number): string[] {
  const holders = new Set(status.claims.map(({ agent }) => agent));
  const shown = status.participants
    .filter(({ name }) => holders.has(name) || name !== status.you)
    .sort((a, b) => Number(holders.has(b.name)) - Number(holders.has(a.name)));
  if (shown.length === 0) return ['No claims, and nobody else is here.'];

  const lines = fitLines(
    shown,
    BUDGET.allParticipants,
    (participant) => participantLine(participant, status, now),
    rest,
  );
  return [holders.size > 0 ? 'Claims:' : 'No claims. Also here:', ...lines];
}

function participantLine(participant: ParticipantView, status: Status, now: number): string {
  const { name, presence, lastSeen, waitingFor, isGuarded, prompt, parent, worktree } = participant;
  const state = presence === 'working' ? presence : `${presence} ${duration(now - lastSeen)}`;
  const isUnguarded = !isGuarded && name !== PERSON && !isRemoteName(name);
  const facts = [
    state,
    parent && `for ${word(clipBytes(parent, 60))}`,
    worktree && `in worktree ${word(clipBytes(basename(worktree), 40))}`,
    isUnguarded && 'unguarded',
    prompt && quoted(clipBytes(prompt, PROMPT_PREVIEW_BYTES)),
  ];
  const who = `  ${word(clipBytes(name, 60))} (${facts.filter(Boolean).join(', ')})`;
  const claims = status.claims.filter(({ agent }) => agent === name);
  const paths = claims.flatMap((claim) => claim.paths);
  const note = claims.findLast((claim) => claim.note !== '')?.note;

  const withAtMost = (most: number) => {
    const parts = [
      paths.length > 0 && `holds ${someOf(paths, most)}`,
      note !== undefined && quoted(clipBytes(note, NOTE_PREVIEW_BYTES)),
      waitingFor.length > 0 && `waits for ${someOf(waitingFor, 1)}`,
    ];
    return [who, ...parts.filter(Boolean)].join(' ');
  };
  let most = Math.min(paths.length, 12);
  while (most > 1 && Buffer.byteLength(withAtMost(most)) >= BUDGET.participant) most--;
  return clipBytes(withAtMost(most), BUDGET.participant - 1);
}

function changeLines({ changes, authors, onBranches }: Status): string[] {
  if (changes.length === 0) return ['The working tree is clean.'];
  const shares = authors.map(
    ({ author, files, added, removed }) =>
      `${author === undefined ? 'unknown' : word(author)} ${count(files, 'file')} +${added} -${removed}`,
  );
  const facts = [
    ...(authors.some(({ author }) => author !== undefined) ? shares : []),
    ...(onBranches > 0 ? [`${onBranches} committed to a branch`] : []),
  ];
  const title =
    count(changes.length, 'change') + (facts.length > 0 ? ` (${facts.join('; ')})` : '');
  const room = Math.min(BUDGET.author * (facts.length + 1), BUDGET.allAuthors);
  const toLine = ({ code, path }: FileChange) => `  ${code.replaceAll('.', ' ')} ${word(path)}`;
  return [`${clipBytes(title, room)}:`, ...fitLines(changes, BUDGET.changes, toLine, rest)];
}

function messageLines(messages: BoardEvent[], now: number): string[] {
  if (messages.length === 0) return [];
  const toLine = (message: BoardEvent) =>
    `  ${eventHeader(message, now)}: ${quoted(clipBytes(message.text, MESSAGE_PREVIEW_BYTES))}`;
  const newestFirst = messages.toReversed();
  const lines = fitLines(newestFirst, BUDGET.messages, toLine, () => '  more: pair board');
  return ['Latest messages:', ...lines];
}

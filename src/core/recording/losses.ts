import { count, SECOND, someOf } from '../base/format';
import { groupBy } from '../base/lists';
import { parentsOf } from '../base/overlap';
import { asOperand, shellWord, word } from '../base/safe-text';
import { lastStashed } from '../git/head';
import type { Journal } from '../journal/journal';
import type { RecordedChange, Version } from '../journal/records';
import { bytesOf, versionsOf } from '../journal/versions';
import { statAt } from '../journal/working-file';
import { PAIR_ITSELF, PERSON } from '../state/model/participant';
import type { Draft } from '../state/model/state';
import { ancestorsOf } from '../state/participants/family';
import { presenceOf } from '../state/participants/presence';
import { hasMergeConflict } from './authors';

const MOST_PATHS = 1000;
const MOST_SPELLED_OUT = 5;
const UNKNOWN_WRITER = 'program that Pair cannot identify';

/** The work of one author that one writer overwrote, over any number of files. */
export interface LossReport {
  /** Either is absent when unknown. */
  writer?: string;
  author?: string;
  paths: string[];
  lines: number;
  isDiscarded: boolean;
  isDeliberate?: boolean;
  isRewind?: boolean;
  isStashed?: boolean;
}

/** `isStashed` is for a stash that no hook saw, such as the person's. */
type News = RecordedChange & { isStashed?: boolean };

function reportsOf(changes: readonly News[]): LossReport[] {
  const reports = new Map<string, LossReport>();
  for (const { path, author: writer, losses, isDeliberate, isRewind, isStashed } of changes) {
    for (const { author, lines, kind } of losses) {
      const key = JSON.stringify([writer, author, isDeliberate, isStashed]);
      const report = reports.get(key) ?? {
        writer,
        author,
        paths: [],
        lines: 0,
        isDiscarded: false,
        isRewind,
        isDeliberate,
        isStashed,
      };
      report.paths.push(path);
      report.lines += lines;
      report.isDiscarded ||= kind === 'discarded';
      reports.set(key, report);
    }
  }
  return [...reports.values()];
}

/**
 * Posts each loss: to its author if that agent is still here, and to the person if it looks like an
 * accident. Returns the unintended losses of which the writer should hear too.
 */
export function announceLosses(
  draft: Draft,
  changes: readonly News[],
  { isSetAside = false, isByScript = false } = {},
): LossReport[] {
  announceAdditions(draft, changes);
  const fromPeers: LossReport[] = [];
  // An agent's subagent rewrites its lines as it would itself.
  const isInHouse = ({ writer, author, isDiscarded }: LossReport) =>
    !isDiscarded && !isSetAside && worksFor(draft, writer, author);
  for (const report of reportsOf(changes).filter((each) => !isInHouse(each))) {
    const { writer, author, paths, lines, isDiscarded, isDeliberate } = report;

    const isPeer = isPresentAgent(draft, author);
    const isMeant = isSetAside || report.isStashed || seemsMeant(report, isPeer || isByScript);
    const forPerson = !isRoutine(report) && !isMeant;
    if (!isPeer && !forPerson) continue;

    const data = { loss: { writer, author, lines, forPerson } };
    const text = describeLoss(report, nameFor(writer, `A ${UNKNOWN_WRITER}`), isSetAside);
    const refs = paths.slice(0, MOST_PATHS);
    draft.post({
      agent: PAIR_ITSELF,
      kind: isDeliberate || writer === PERSON ? 'notice' : 'loss',
      text,
      refs,
      to: isPeer ? author : PERSON,
      data,
    });
    const isOfPerson = author === PERSON || (author === undefined && isDiscarded);
    if (!isMeant && (isPeer || (isByScript && isOfPerson))) fromPeers.push(report);
  }
  return fromPeers;
}

function worksFor(draft: Draft, writer: string | undefined, author: string | undefined): boolean {
  return author !== undefined && ancestorsOf(draft, writer).includes(author);
}

/** With both sides unknown, this is most likely someone editing their own work. */
function isRoutine({ writer = PERSON, author = PERSON }: LossReport): boolean {
  return writer === PERSON && author === PERSON;
}

/** Whoever spells out what replaces a line that no peer holds is taken to mean it. */
function seemsMeant(
  { writer, isDeliberate, isDiscarded, isRewind }: LossReport,
  isOfPeerOrScript: boolean,
): boolean {
  return (
    writer === PERSON || isDeliberate === true || !(isDiscarded || isRewind || isOfPeerOrScript)
  );
}

function isPresentAgent(draft: Draft, name: string | undefined): boolean {
  return name !== undefined && name !== PERSON && presenceOf(draft, name).presence !== 'gone';
}

function announceAdditions(draft: Draft, changes: readonly RecordedChange[]): void {
  const additions = changes.flatMap(({ path, author: writer, extended = [] }) =>
    extended
      .filter((peer) => isPresentAgent(draft, peer) && !worksFor(draft, writer, peer))
      .map((peer) => ({ path, writer, peer })),
  );
  const groups = groupBy(additions, ({ writer, peer }) => JSON.stringify([writer, peer]));
  for (const group of groups.values()) {
    const refs = [...new Set(group.map(({ path }) => path))].slice(0, MOST_PATHS);
    const who = nameFor(group[0]?.writer, `A ${UNKNOWN_WRITER}`);
    const text = `${who} added to your uncommitted lines in ${someOf(refs)}, and kept what you wrote. Read the file again before you edit it.`;
    draft.post({ agent: PAIR_ITSELF, kind: 'notice', text, refs, to: group[0]?.peer });
  }
}

/** What the agent hears whose call was running. */
export function noticeOfLoss(report: LossReport, agent: string): string {
  const text =
    report.writer === agent
      ? describeLoss(report, 'your call')
      : `while your call ran, ${describeLoss(report, nameFor(report.writer, `a ${UNKNOWN_WRITER}`))}`;
  return `Pair: ${text}\nThey have been told.`;
}

function describeLoss(
  { writer, author, paths, lines, isDeliberate, isRewind, isStashed }: LossReport,
  who: string,
  isSetAside = false,
): string {
  const work = lines > 0 ? count(lines, 'uncommitted line') : 'an uncommitted change';
  const what = `${work} of ${nameFor(author, 'an unknown author')} in ${someOf(paths)}`;
  if (isStashed) {
    return `Someone, probably the person, stashed ${what}. The work returns when they pop the stash, so ask before you use pair restore.`;
  }
  if (isSetAside)
    return `${who} stashed ${what}. The work returns when the stash is popped, or else with pair restore.`;
  if (isDeliberate)
    return `${who} changed ${what}, on purpose. Read the file again before you edit it.`;
  if (writer === PERSON) {
    return `${who} removed ${what}. That is their decision, so bring the work back only if they ask. Read the file again before you edit it.`;
  }
  const operands =
    paths.length > MOST_SPELLED_OUT ? ['<paths>'] : paths.map(asOperand).map(shellWord);
  const deed = isRewind ? 'seems to have been rewound to a checkpoint, which took' : 'overwrote';
  return `${who} ${deed} ${what}. To bring the work back, from the root: pair restore ${operands.join(' ')}`;
}

function nameFor(name: string | undefined, unknown: string): string {
  if (name === undefined) return unknown;
  return name === PERSON ? 'the person' : word(name);
}

const VERSIONS_LOOKED_AT = 20;
const STASH_TAKES_MS = 5 * SECOND;

/**
 * Leaves out the losses that are none: the lines are back already, or no participant had written
 * them.
 */
export function withoutFalseAlarms(journal: Journal, changes: RecordedChange[]): News[] {
  return changes.flatMap((change) => {
    if (change.losses.length === 0) return [change];
    const versions = versionsOf(journal, change.path, VERSIONS_LOOKED_AT);
    const before = versions.find(({ number }) => number < change.version);
    // A hook such as lint-staged sets lines aside, and a peer may record before they are back.
    const isBack = before?.content !== undefined && before.content === versions[0]?.content;
    if (isBack || isChurn(change, versions) || endsConflict(journal, change, before)) return [];
    const isAsInHead = !journal.summary(change.path);
    const isStashed =
      isAsInHead && change.author === undefined && wentWithStash(journal, change.path, before);
    return [isStashed ? { ...change, isStashed } : change];
  });
}

/** Git writes a stash and then clears the files, so their times tell without running git. */
function wentWithStash({ repo }: Journal, path: string, before: Version | undefined): boolean {
  const stashed = lastStashed(repo);
  if (stashed === undefined || !before || stashed < before.time) return false;
  // A file that is gone has left its time on the folder that held it.
  const places = [path, ...parentsOf(path).toSorted((a, b) => b.length - a.length), '.'];
  const written = places.map((each) => statAt(repo, each)).find(Boolean)?.mtimeMs ?? 0;
  return written >= stashed && written < stashed + STASH_TAKES_MS;
}

/**
 * Whether a program in the background has replaced its own output. That output was credited to an
 * agent only because it first appeared during the agent's command.
 */
function isChurn({ author, losses, version }: RecordedChange, versions: Version[]): boolean {
  if (losses.some(({ kind }) => kind !== 'replaced')) return false;
  const followsUnknown = ({ author, losses = [] }: Version) =>
    author !== undefined && losses.some((loss) => loss.author === undefined);
  const isAgain = versions.some((each) => each.number !== version && followsUnknown(each));
  const isOfOutput = author === undefined || losses.every((loss) => loss.author === undefined);
  return isOfOutput && isAgain && versions.every(({ evidence }) => evidence !== 'observed');
}

/** The markers of a merge that the person began have no author. */
function endsConflict(
  journal: Journal,
  { losses }: RecordedChange,
  before: Version | undefined,
): boolean {
  if (losses.some(({ author }) => author !== undefined)) return false;
  return before !== undefined && hasMergeConflict(bytesOf(journal, before));
}

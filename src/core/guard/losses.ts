import type { Change } from '../journal/entry';
import { PAIR_ITSELF, PERSON } from '../participants/participant';
import { presenceOf } from '../participants/presence';
import type { Draft } from '../state/state';
import { count, someOf } from '../text/format';
import { asOperand, shellWord, word } from '../text/safe';

const MOST_PATHS = 1000;
const MOST_SPELLED_OUT = 5;
const UNKNOWN_WRITER = 'program that Pair cannot identify';

/** What one writer took from one author, over any number of files. */
export interface Taking {
  /** Either is absent when unknown. */
  writer?: string;
  author?: string;
  paths: string[];
  lines: number;
  isDiscarded: boolean;
}

export interface Circumstances {
  /** The writer aimed at those very lines, and the guard allowed it. */
  isDeliberate?: boolean;
  /** The lines went into a stash. */
  isSetAside?: boolean;
}

function takingsIn(changes: readonly Change[]): Taking[] {
  const takings = new Map<string, Taking>();
  for (const { path, author: writer, losses } of changes) {
    for (const { author, lines, kind } of losses) {
      const key = JSON.stringify([writer, author]);
      const taking = takings.get(key) ?? {
        writer,
        author,
        paths: [],
        lines: 0,
        isDiscarded: false,
      };
      taking.paths.push(path);
      taking.lines += lines;
      taking.isDiscarded ||= kind === 'discarded';
      takings.set(key, taking);
    }
  }
  return [...takings.values()];
}

/**
 * Tells an agent that is still here what it lost, and the person whatever was not plainly meant.
 * Returns the takings from such agents, of which the writer should hear too.
 */
export function announceLosses(
  draft: Draft,
  changes: readonly Change[],
  { isDeliberate, isSetAside }: Circumstances = {},
): Taking[] {
  const fromPeers: Taking[] = [];
  for (const taking of takingsIn(changes)) {
    const { writer, author, paths, lines, isDiscarded } = taking;
    const isPeer =
      author !== undefined && author !== PERSON && presenceOf(draft, author).presence !== 'gone';
    // With both sides unknown, this is most likely someone editing their own work.
    const isRoutine =
      (writer === undefined || writer === PERSON) && (author === undefined || author === PERSON);
    const isMeant = isSetAside || writer === PERSON || (isDeliberate ?? (!isPeer && !isDiscarded));
    const forPerson = !isRoutine && !isMeant;
    if (!isPeer && !forPerson) continue;

    const data = { loss: { writer, author, lines, forPerson } };
    const text = describeTaking(taking, nameFor(writer, `A ${UNKNOWN_WRITER}`), isSetAside);
    const refs = paths.slice(0, MOST_PATHS);
    draft.post({
      agent: PAIR_ITSELF,
      kind: 'loss',
      text,
      refs,
      to: isPeer ? author : PERSON,
      data,
    });
    if (isPeer && !isMeant) fromPeers.push(taking);
  }
  return fromPeers;
}

/** What the agent hears whose call was running. */
export function noticeOfTaking(taking: Taking, agent: string): string {
  const text =
    taking.writer === agent
      ? describeTaking(taking, 'your call')
      : `while your call ran, ${describeTaking(taking, nameFor(taking.writer, `a ${UNKNOWN_WRITER}`))}`;
  return `Pair: ${text}\nThey have been told.`;
}

function describeTaking({ author, paths, lines }: Taking, who: string, isSetAside = false): string {
  const work = lines > 0 ? count(lines, 'uncommitted line') : 'an uncommitted change';
  const what = `${work} of ${nameFor(author, 'an unknown author')} in ${someOf(paths)}`;
  if (isSetAside) return `${who} stashed ${what}. The work returns when the stash is popped.`;
  const operands =
    paths.length > MOST_SPELLED_OUT ? ['<paths>'] : paths.map(asOperand).map(shellWord);
  return `${who} overwrote ${what}. To bring the work back, from the root: pair restore ${operands.join(' ')}`;
}

function nameFor(name: string | undefined, unknown: string): string {
  if (name === undefined) return unknown;
  return name === PERSON ? 'the person' : word(name);
}

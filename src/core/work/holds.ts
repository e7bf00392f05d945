import { PairError } from '../base/errors';
import { mention, someOf } from '../base/format';
import { quickHash } from '../base/ids';
import type { Scope } from '../base/repo';
import { asOperand, shellWord } from '../base/safe-text';
import type { Objection } from '../guard/events';
import { type Act, Holds, rulingFor, strictest } from '../guard/holds';
import { pausedUntil } from '../guard/overrule';
import { isOverruled, putToPerson } from '../guard/refuse';
import type { Share } from '../ownership/sheet';
import { describeConflicts } from '../state/claims/obstacles';
import type { Conflict } from '../state/model/claim';
import type { Caller } from '../state/model/participant';
import type { State } from '../state/model/state';
import { nameOf, namesOfSession } from '../state/participants/identify';
import { NAVIGATOR_ADVICE, navigatedTask, navigatorReason } from '../state/participants/navigator';
import { readState } from '../state/update';
import { type Authors, showAuthor } from './selection';

const MOST_SHOWN = 8;
const COMMANDS = {
  commit: { act: 'commit', headline: 'Nothing was committed.' },
  undo: { act: 'edit', headline: 'Nothing was undone.' },
  restore: { act: 'edit', headline: 'Nothing was restored.' },
  switch: { act: 'edit', headline: 'Nothing was changed.' },
  park: { act: 'edit', headline: 'Nothing was parked.' },
} satisfies Record<string, { act: Act; headline: string }>;

/** A file to act on. `written` is when the lines in question were last written. */
export interface Wanted {
  path: string;
  written?: number;
  /** Others' work in it that would be replaced. */
  shares?: Share[];
}

interface Request {
  caller: Caller;
  authors?: Authors;
  command: keyof typeof COMMANDS;
}

/**
 * The command that the person has allowed in each call. A retry within that call needs no new
 * permission.
 */
const passed = new WeakMap<Scope, string>();

/** Applies the guard's table to one of Pair's own commands, which the person can overrule too. */
export async function checkHolds(scope: Scope, request: Request, files: readonly Wanted[]) {
  const { caller, command } = request;
  const state = readState(scope);
  const objection =
    asNavigator(state, caller) ??
    againstFiles(state, request, files) ??
    againstLines(state, caller, files);
  if (!objection || pausedUntil(scope) !== undefined) return;

  const { reasons, advice, paths, conflicts } = objection;
  const lines = [COMMANDS[command].headline, ...reasons.map((reason) => `  ${reason}`), ...advice];
  const agent = caller.isPerson ? undefined : nameOf(state, caller);
  if (agent !== undefined) {
    const all = paths.length > MOST_SHOWN ? ` (${quickHash(Buffer.from(paths.join('\0')))})` : '';
    const attempt = { agent, call: `pair ${command} ${someOf(paths, MOST_SHOWN)}${all}`.trim() };
    if (passed.get(scope) === attempt.call || (await isOverruled(scope, attempt))) {
      passed.set(scope, attempt.call);
      return;
    }
    const shown = { ...objection, paths: paths.slice(0, MOST_SHOWN) };
    lines.push(await putToPerson(scope, attempt, shown, 'pair'));
  }
  throw new PairError('refused', lines.join('\n'), { conflicts });
}

type Obstacle = Objection & { conflicts?: Conflict[] };

function asNavigator(state: State, caller: Caller): Obstacle | undefined {
  const task = navigatedTask(state, caller);
  const advice = [NAVIGATOR_ADVICE];
  return task && { verdict: 'refuse', reasons: [`${navigatorReason(task)}.`], advice, paths: [] };
}

/**
 * Others' claims and unsaved files that stand in the way. A claim does not keep an author from
 * lines that it wrote before the claim began.
 */
function againstFiles(
  state: State,
  { caller, authors = [], command }: Request,
  files: readonly Wanted[],
): Obstacle | undefined {
  const own = [...authors, ...namesOfSession(state, caller)].filter((name) => name !== undefined);
  const holds = new Holds(state, new Set(own));
  const found = files
    .flatMap(({ path, written = Infinity }) =>
      holds
        .onPath(path)
        .filter(({ claim }) => (claim ? written > claim.since : !caller.isPerson))
        .filter(({ claim }) => !claim || !holds.isAllowedBy(claim.agent, path))
        .map((held) => ({ path, held, verdict: rulingFor(held.hold, COMMANDS[command].act) })),
    )
    .filter(({ verdict }) => verdict !== 'allow');
  const verdict = strictest(found.map((each) => each.verdict));
  if (verdict === 'allow') return undefined;

  const conflicts = found.flatMap(({ path, held: { path: heldPath, holder, claim } }) =>
    claim ? [{ path, heldPath, holder, note: claim.note, since: claim.since }] : [],
  );
  const reasons = describeConflicts(conflicts, state.now);
  const unsaved = found.filter(({ held }) => !held.claim).map(({ path }) => path);
  if (unsaved.length > 0) reasons.push(`The person has unsaved edits in ${someOf(unsaved)}.`);
  const paths = [...new Set(found.map(({ path }) => path))].sort();
  return { verdict, reasons, advice: [adviceFor(caller, conflicts)], paths, conflicts };
}

/** The lines of a working peer are refused to an agent here, as they would be in an edit. */
function againstLines(
  state: State,
  caller: Caller,
  files: readonly Wanted[],
): Obstacle | undefined {
  const holds = new Holds(state, namesOfSession(state, caller));
  const found = (caller.isPerson ? [] : files).flatMap(({ path, shares = [] }) =>
    shares
      .filter(({ author }) => !holds.isOwn(author) && !holds.isAllowedBy(author, path))
      .filter(
        ({ author, time }) => rulingFor(holds.onLines(author, time, 'edit'), 'edit') !== 'allow',
      )
      .map(({ author }) => ({ path, author: showAuthor(author) })),
  );
  if (found.length === 0) return undefined;
  return {
    verdict: 'refuse',
    reasons: found.map(
      ({ path, author }) =>
        `That would remove uncommitted lines of ${author} from ${mention(path)}.`,
    ),
    advice: found.map(
      ({ path, author }) =>
        `To ask, from the root: pair ask ${author} ${shellWord(asOperand(path))}`,
    ),
    paths: found.map(({ path }) => path),
  };
}

function adviceFor(caller: Caller, conflicts: Conflict[]): string {
  if (conflicts.length === 0) return 'Try again once they are saved.';
  return caller.isPerson
    ? 'Wait for the release, or end the claim with: pair release --force <path>'
    : 'Ask the holder to release it, or name only other paths.';
}

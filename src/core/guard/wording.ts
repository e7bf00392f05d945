import { PERSON } from '../participants/participant';
import { viewOf } from '../participants/roster';
import type { StateChange } from '../shell/effects';
import type { State } from '../state/state';
import { clip, duration, someOf } from '../text/format';
import { oneLine, quoted, shellWord, word } from '../text/safe';
import type { Finding } from './judge';
import type { Act } from './table';

const MOST_HOLDERS = 4;

/** Why a call may not go through as it is. */
export interface Objection {
  verdict: 'refuse' | 'ask';
  /** Who and why, a sentence each. */
  reasons: string[];
  /** What the agent can do instead. */
  advice: string[];
  paths: string[];
}

/** Makes a command that runs Pair in the agent's shell. */
export type Suggest = (...args: string[]) => string;

export function suggester(pairCommand: string[]): Suggest {
  return (...args) => [...pairCommand, ...args].map(shellWord).join(' ');
}

const VERBS: Record<Act, string> = {
  edit: 'change',
  discard: 'discard',
  'set-aside': 'move or set aside',
  commit: 'commit',
};

export function objectionFrom(findings: Finding[], state: State, suggest: Suggest): Objection {
  const refusals = findings.filter(({ verdict }) => verdict === 'refuse');
  const decisive = refusals.length > 0 ? refusals : findings;
  const groups = new Map<string | undefined, [Finding, ...Finding[]]>();
  for (const finding of decisive) {
    const group = groups.get(finding.holder);
    if (!group) groups.set(finding.holder, [finding]);
    else if (group[0].hold === finding.hold) group.push(finding);
  }

  const reasons = [...groups.values()]
    .slice(0, MOST_HOLDERS)
    .map((group) => reasonFor(group, state));
  const advice = [...new Set([...groups.values()].map(([first]) => adviceFor(first, suggest)))];
  const peer = decisive.find(({ holder }) => holder !== undefined && holder !== PERSON)?.holder;
  if (peer !== undefined) {
    advice.push(`To ask: ${suggest('say', '<question>', '--kind', 'question', `--to=${peer}`)}`);
  }
  const paths = [...new Set(decisive.map(({ path }) => path))].slice(0, 20);
  return { verdict: refusals.length > 0 ? 'refuse' : 'ask', reasons, advice, paths };
}

function reasonFor(group: [Finding, ...Finding[]], state: State): string {
  const [{ hold, act, holder, program, claim, isHeadChange }] = group;
  const paths = someOf([...new Set(group.map(({ path }) => path))], 4);
  const subject = oneLine(clip(program, 40)).replace(/^this/, 'This');
  const would = `${subject} would ${isHeadChange ? 'move HEAD under' : VERBS[act]}`;

  if (hold === 'unsaved') return `${would} ${paths}, in which the person has unsaved changes.`;
  if (claim) {
    const note = claim.note === '' ? '' : `: ${quoted(clip(claim.note, 100))}`;
    const age = duration(state.now - claim.since);
    return `${would} ${paths}, which ${describe(state, claim.agent)} claimed ${age} ago${note}.`;
  }
  const tooLarge = hold === 'none' ? ', which is too large to record' : '';
  return `${would} the uncommitted work of ${describe(state, holder)} in ${paths}${tooLarge}.`;
}

function describe(state: State, name: string | undefined): string {
  if (name === PERSON) return 'the person';
  if (name === undefined) return 'someone else';
  const { presence, prompt, lastSeen } = viewOf(state, name);
  const status = presence === 'idle' ? `idle for ${duration(state.now - lastSeen)}` : presence;
  return `${word(name)} (${status}${prompt ? `, asked to ${quoted(clip(prompt, 60))}` : ''})`;
}

function adviceFor({ hold, act, claim, path, program }: Finding, suggest: Suggest): string {
  if (hold === 'unsaved') return `Do other work until they save. To see when: ${suggest('status')}`;
  if (act === 'commit')
    return `To commit only your own lines: ${suggest('commit', '-m', '<message>')}`;
  if (!program.startsWith('git')) {
    return claim
      ? `Do other work, or queue for it from the repository's root: ${suggest('claim', path, '--wait', '100')}`
      : `Change only other lines, with a targeted edit. To see theirs, from the root: ${suggest('who', path)}`;
  }
  if (act === 'discard') return `To take back only your own lines: ${suggest('undo')}`;
  const check = `To test HEAD with only your lines: ${suggest('check', '--', '<command>')}`;
  return /^git (stash|pull|rebase|merge)$/.test(program)
    ? `To update with nothing set aside: git pull --no-rebase --no-autostash. ${check}`
    : `Stay on this branch for now. ${check}`;
}

export function stateObjection({ program, path }: StateChange, suggest: Suggest): Objection {
  const takesPathspec = program === 'git clean' || program === 'git stash';
  return {
    verdict: 'refuse',
    reasons: [
      `${oneLine(program).replace(/^this/, 'This')} would change or delete ${word(path)}, where Pair keeps what protects everyone's work.`,
    ],
    advice: [
      takesPathspec
        ? "Leave it out by ending the command with -- ':!.pair'"
        : `Use Pair's own commands: ${suggest('--help')}`,
    ],
    paths: [],
  };
}

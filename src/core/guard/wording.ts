import { clip, duration, someOf } from '../base/format';
import { asOperand, oneLine, quoted, shellWord, word } from '../base/safe-text';
import { readExcludeList } from '../git/exclude-list';
import { operationInProgress } from '../git/folders';
import type { Effect, StateChange } from '../shell/model/effects';
import { PERSON } from '../state/model/participant';
import type { State } from '../state/model/state';
import { viewOf } from '../state/participants/roster';
import { PAIR_FOLDER } from '../store/folders';
import type { GuardAnswer, Objection } from './events';
import type { HistoryFinding } from './history';
import { ALLOWABLE, type Finding } from './judge';
import type { CheckoutPlan } from './plan';

const MOST_HOLDERS = 4;
const UPDATES = /^git (pull|rebase|merge)$/;

/** Makes a command that runs Pair in the agent's shell. */
export type Suggest = (...args: string[]) => string;

export function suggester(pairCommand: string): Suggest {
  return (...args) => [pairCommand, ...args.map(shellWord)].join(' ');
}

const VERBS: Record<Effect['action'], string> = {
  edit: 'change',
  overwrite: 'overwrite',
  discard: 'discard',
  move: 'move',
  'set-aside': 'set aside',
  stage: 'stage',
  commit: 'commit',
};

export function objectionFrom(
  findings: Finding[],
  plan: CheckoutPlan,
  state: State,
  suggest: Suggest,
): Objection {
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
  const advice = [
    ...new Set([...groups.values()].flatMap(([first]) => adviceFor(first, plan, suggest))),
  ];
  const ofPeer = decisive.find(({ holder }) => holder !== undefined && holder !== PERSON);
  if (ofPeer) advice.push(howToGetConsent(ofPeer, decisive, suggest));
  if (plan.effects.some(({ isInScript }) => isInScript))
    advice.unshift('That is part of a script in package.json, which this call runs.');
  const paths = [...new Set(decisive.map(({ path }) => path))].slice(0, 20);
  // Lines in a stash are in no file, where their hold could be seen to end.
  const obstacles = plan.effects.some(({ stashedAt }) => stashedAt)
    ? undefined
    : [...groups.values()].map(([{ holder, hold, act }]) => ({ holder, hold, act }));
  return { verdict: refusals.length > 0 ? 'refuse' : 'ask', reasons, advice, paths, obstacles };
}

function reasonFor(group: [Finding, ...Finding[]], state: State): string {
  const [{ hold, holder, program, claim, action }] = group;
  const paths = someOf([...new Set(group.map(({ path }) => path))], 4);
  const would = `${subjectOf(program)} would ${action ? VERBS[action] : 'move HEAD under'}`;

  if (hold === 'unsaved') return `${would} ${paths}, in which the person has unsaved changes.`;
  if (claim) {
    const note = claim.note === '' ? '' : `: ${quoted(clip(claim.note, 100))}`;
    const age = duration(state.now - claim.since);
    return `${would} ${paths}, which ${describe(state, claim.agent)} claimed ${age} ago${note}.`;
  }
  const tooLarge = group.some(({ isOverLimit }) => isOverLimit)
    ? ', which is too large to record'
    : '';
  if (holder === undefined && hold === 'person') {
    return `${would} uncommitted changes in ${paths}${tooLarge}. No agent's call made them, so they may be the person's.`;
  }
  return `${would} the uncommitted work of ${describe(state, holder)} in ${paths}${tooLarge}.`;
}

export function describe(state: State, name: string | undefined): string {
  if (name === PERSON) return 'the person';
  if (name === undefined) return 'someone else';
  const { presence, prompt, lastSeen } = viewOf(state, name);
  const status = presence === 'idle' ? `idle for ${duration(state.now - lastSeen)}` : presence;
  return `${word(name)} (${status}${prompt ? `, asked to ${quoted(clip(prompt, 60))}` : ''})`;
}

function adviceFor(finding: Finding, plan: CheckoutPlan, suggest: Suggest): string[] {
  const { hold, act, action, claim, path, program } = finding;
  if (hold === 'unsaved')
    return [`Do other work until they save. To see when: ${suggest('status')}`];
  if (!program.startsWith('git')) {
    if (claim) {
      return [
        `Do other work, or queue for it from the repository's root: ${suggest('claim', asOperand(path), '--wait', '100')}`,
      ];
    }
    return action === 'discard' || action === 'move'
      ? ['Leave their files in place until they have committed.']
      : [
          `Change only other lines, with a targeted edit. To see theirs, from the root: ${suggest('who', asOperand(path))}`,
        ];
  }

  const operation = operationInProgress(plan.repo);
  if (operation !== undefined) return [adviceMidway(operation, finding)];
  if (act === 'commit') {
    return [
      `To commit only your own lines: ${suggest('commit', '-m', '<message>')}`,
      'The tool pair_commit does the same, also from a sandbox.',
    ];
  }
  if (program === 'git stash drop')
    return [
      `Bring the stash back with git stash pop. To take back only your own lines: ${suggest('undo')}`,
    ];
  if (act === 'discard') return [`To take back only your own lines: ${suggest('undo')}`];
  if (action === 'move') return ['Leave their files in place until they have committed.'];
  if (plan.headChanges.some((change) => UPDATES.test(change.program))) {
    return [`To update under everyone's changes: ${suggest('pull')}`];
  }
  const instead =
    action === undefined
      ? `Leave HEAD where it is. To work on another branch: ${suggest('switch', switchTarget(plan))}`
      : 'To stash files that only you have changed: git stash push -- <paths>';
  return [instead, `To test HEAD with only your lines: ${suggest('check', '--', '<command>')}`];
}

function switchTarget({ headChanges }: CheckoutPlan): string {
  return headChanges.findLast(({ kind }) => kind === 'switch')?.to ?? '<branch>';
}

/** Pair's own commit waits for the end of a merge, and git ends no rebase over changed files. */
function adviceMidway(operation: string, { action, path }: Finding): string {
  if (operation === 'rebase') {
    return 'The rebase cannot end over their changes. Ask them to run git restore on those files now, and pair restore once it is over.';
  }
  if (action === 'stage') return 'Stage only the files that you resolved, by name.';
  const instead = action === 'commit' ? 'Commit without -a.' : `Use git ${operation} --abort.`;
  return `${instead} If their file is staged: git restore --staged ${shellWord(`:/${path}`)}`;
}

export function historyObjection(
  { verdict, holder, program, commit, operation }: HistoryFinding,
  state: State,
  suggest: Suggest,
): Objection {
  const who = describe(state, holder);
  const [reason, instead] =
    commit === undefined
      ? [
          `would disturb the ${operation} that ${who} has yet to finish.`,
          `Wait until git status no longer shows the ${operation}.`,
        ]
      : [
          `would undo or rewrite ${commit.slice(0, 7)}, a commit by ${who}.`,
          `Put your change in a new commit: ${suggest('commit', '-m', '<message>')}`,
        ];
  const reasons = [`${subjectOf(program)} ${reason}`];
  return {
    verdict,
    reasons,
    advice: [instead, howToAsk(holder, suggest)],
    paths: [],
    obstacles: [{ holder }],
  };
}

function howToGetConsent(
  { holder = '', action }: Finding,
  all: Finding[],
  suggest: Suggest,
): string {
  if (action === undefined || !ALLOWABLE.includes(action)) return howToAsk(holder, suggest);
  const paths = new Set(all.filter((each) => each.holder === holder).map(({ path }) => path));
  const operands = paths.size > MOST_HOLDERS ? ['.'] : [...paths].map(asOperand);
  return `To ask, and wait until they allow it, commit or go idle, from the root: ${suggest('ask', holder, ...operands)}`;
}

export function howToAsk(peer: string, suggest: Suggest): string {
  return `To ask: ${suggest('say', '<question>', '--kind', 'question', `--to=${peer}`)}`;
}

export function subjectOf(program: string): string {
  if (program.startsWith('>')) return `Writing with ${program}`;
  return oneLine(clip(program, 40)).replace(/^this/, 'This');
}

export function stateObjection({ program, path, repo }: StateChange, suggest: Suggest): Objection {
  // Git removes an untracked folder whole, even if a file in it is left out.
  const wiring = repo
    ? readExcludeList(repo).hidden.map((file) => file.replace(/\/[^/]+$/, ''))
    : [];
  const exceptions = [...new Set([PAIR_FOLDER, ...wiring])].map((each) => shellWord(`:!${each}`));
  const takesPathspec = program === 'git clean' || program === 'git stash';
  return {
    verdict: 'refuse',
    reasons: [
      `${subjectOf(program)} would change or delete ${word(path)}, where Pair keeps what protects everyone's work.`,
    ],
    advice: [
      takesPathspec
        ? `Leave it out by ending the ${program} command with -- ${exceptions.join(' ')}`
        : `Use Pair's own commands: ${suggest('--help')}`,
    ],
    paths: [],
  };
}

export function hiddenLinesRefusal(committer: string, paths: string[]): GuardAnswer['ruling'] {
  const reason = `Pair held this call back. The hooks of a commit by ${word(committer)} have hidden uncommitted lines in ${someOf(paths)}. They return when it ends: make the same call again then.`;
  return { verdict: 'refuse', reason };
}

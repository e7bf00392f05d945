import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Call, noteUnknown, type Program, pathOf } from '../model/call';
import { leadsToFolder } from '../model/disk';
import { isResolved, UNRESOLVED } from '../model/reading';
import { countFindings, type Outcome, perhaps, type Shell } from '../model/shell';

function operandsOf({ args }: Call): string[] {
  return args.filter((arg) => !/^-./.test(arg));
}

function enter(call: Call, typed: string | undefined): Outcome {
  const { shell } = call;
  if (typed === '') return { output: '', succeeds: true };
  const path = pathOf(call, typed ?? UNRESOLVED);
  const folder = isResolved(path) ? resolve(path) : UNRESOLVED;
  const exists = leadsToFolder(folder);
  if (!exists && isResolved(folder) && !mayHaveBeenMade(shell)) return { succeeds: false };
  shell.variables.set('OLDPWD', shell.cwd);
  shell.cwd = folder;
  return { output: '', succeeds: exists || undefined };
}

function mayHaveBeenMade({ findings }: Shell): boolean {
  return findings.unknowns.length > 0 || findings.steps.some((step) => step.kind !== 'write');
}

function cd(call: Call): Outcome {
  const { variables } = call.shell;
  const [typed = variables.get('HOME')] = operandsOf(call);
  return enter(call, typed === '-' ? variables.get('OLDPWD') : typed);
}

function pushd(call: Call): Outcome {
  const { cwd, folderStack } = call.shell;
  const isPlain = call.args.length === 1 && !/^[-+]/.test(call.args[0] ?? '');
  const { succeeds } = enter(call, isPlain ? call.args[0] : undefined);
  if (succeeds !== false) call.shell.folderStack = [...folderStack, cwd];
  return { succeeds };
}

function popd(call: Call): Outcome {
  const { folderStack } = call.shell;
  call.shell.folderStack = folderStack.slice(0, -1);
  return {
    succeeds: enter(call, call.args.length === 0 ? folderStack.at(-1) : undefined).succeeds,
  };
}

function declare(call: Call): Outcome {
  for (const operand of operandsOf(call)) {
    const equals = operand.indexOf('=');
    if (equals > 0) call.shell.variables.set(operand.slice(0, equals), operand.slice(equals + 1));
  }
  return { output: '' };
}

function forget(call: Call): void {
  for (const name of operandsOf(call)) {
    call.shell.variables.set(name.replace(/\W[\s\S]*/, ''), UNRESOLVED);
  }
}

function set(call: Call): Outcome {
  const { args, shell } = call;
  const isOptions = args.every((arg, at) => /^[-+]\w/.test(arg) || /o$/.test(args[at - 1] ?? ''));
  if (!isOptions) shell.parameters = args[0] === '--' ? args.slice(1) : undefined;
  return { output: '' };
}

function trap({ args: [script = '-'], shell, runner }: Call): void {
  if (!script.startsWith('-')) perhaps(shell, (branch) => runner.runText(branch, script));
}

/** Knows the answer to `[ -f file ]` and its like, unless an earlier step may change it. */
function test(call: Call): Outcome {
  const args = call.program === '[' ? call.args.slice(0, -1) : call.args;
  const isNegated = args[0] === '!';
  const [operator = '', typed = '', ...others] = args.slice(isNegated ? 1 : 0);
  const path = pathOf(call, typed);
  const isKnown = /^-[efd]$/.test(operator) && others.length === 0 && isResolved(path);
  // Programs such as installers come before `[ -f .env ] || cp …`, and seldom delete what is there.
  const { findings } = call.shell;
  const mayBeGone = findings.steps.some(({ kind }) => /^(remove|move|git|pair)$/.test(kind));
  const mayDiffer = isKnown && (existsSync(path) ? mayBeGone : countFindings(findings) > 0);
  if (!isKnown || mayDiffer) return { output: '' };
  const isRightKind = operator === '-e' || leadsToFolder(path) === (operator === '-d');
  return { output: '', succeeds: (existsSync(path) && isRightKind) !== isNegated };
}

export const BUILTINS: Record<string, Program> = {
  cd,
  pushd,
  popd,
  set,
  trap,
  test,
  '[': test,
  export: declare,
  declare,
  typeset: declare,
  local: declare,
  readonly: declare,
  read: forget,
  unset: forget,
  let: forget,
  mapfile: forget,
  // Its options change what globs match.
  shopt: noteUnknown,
  ':': () => ({ output: '', succeeds: true }),
  true: () => ({ output: '', succeeds: true }),
  false: () => ({ output: '', succeeds: false }),
  eval: ({ args, shell, runner }) => runner.runText(shell, args.join(' ')),
  shift: ({ args, shell }) => {
    shell.parameters = args.length === 0 ? shell.parameters?.slice(1) : undefined;
  },
  exit: ({ shell }) => {
    shell.hasExited = true;
  },
};

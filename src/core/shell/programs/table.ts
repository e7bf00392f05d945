import { type Call, noteUnknown, type Program, pathOf, type Runner } from '../model/call';
import { SHELL_LIMITS } from '../model/limits';
import { isResolved, sourcesOf } from '../model/reading';
import type { Outcome, Shell } from '../model/shell';
import { BUILTINS } from './builtins';
import { EDITORS } from './editors';
import { FILE_PROGRAMS } from './files';
import { TEXT_FILTERS } from './filters';
import { find } from './find';
import { gh, git } from './git';
import { PAIR_PROGRAMS } from './pair';
import { PRINTERS } from './printers';
import { PROCESS_PROGRAMS } from './processes';
import { CAREFUL_READERS, isPlainReader } from './readers';
import { WRAPPERS } from './wrappers';

const PROGRAMS = new Map<string, Program>(
  Object.entries({
    ...BUILTINS,
    ...PRINTERS,
    ...CAREFUL_READERS,
    ...WRAPPERS,
    ...FILE_PROGRAMS,
    ...EDITORS,
    ...PAIR_PROGRAMS,
    ...TEXT_FILTERS,
    ...PROCESS_PROGRAMS,
    find,
    git,
    gh,
  }),
);

/** Their output is a changed copy of their input. */
const FILTERS =
  /^(g?sed|[gm]?awk|perl|[jy]q|[ef]?grep|head|tail|cat|sort|uniq|cut|tr|expand|iconv)$/;
const SYSTEM_FOLDER = /^(\/usr(\/local)?|\/opt\/homebrew)?\/s?bin\//;
const PAIR_BY_PATH = /[\\/]pair(\.(c?js|cmd|exe))?$/;

/** A project's own `./scripts/rm` is not `rm`, so only system folders are dropped from a path. */
export function programNamed(typed: string): string {
  if (PAIR_BY_PATH.test(typed)) return 'pair';
  if (/[\\/]node(\.exe)?$/.test(typed)) return 'node';
  return typed
    .replace(SYSTEM_FOLDER, '')
    .replace(/^.*\bnode_modules\/\.bin\//, '')
    .replace(/\.exe$/, '');
}

export function runProgram(shell: Shell, argv: string[], runner: Runner): Outcome {
  const [typed, ...args] = argv;
  if (typed === undefined) return { output: '' };
  const program = programNamed(typed);
  const isQuestion = args.length === 1 && /^--(version|help)$/.test(args[0] ?? '');
  if (isQuestion && !program.includes('/')) return {};
  const call = { program, args, shell, runner };
  const unknownsBefore = shell.findings.unknowns.length;
  const run = PROGRAMS.get(program) ?? (isPlainReader(program) ? undefined : noteUnknown);
  const outcome = run?.(call);
  const isUnknown = shell.findings.unknowns.length > unknownsBefore;
  if (isUnknown) noteLikelyTargets(call);
  // A formatter or a script that is given a file is taken to print a changed copy of it.
  const isFilter = isUnknown || FILTERS.test(program);
  return outcome?.output === undefined && isFilter ? filtered(call) : (outcome ?? {});
}

function filtered(call: Call): Outcome {
  const { input } = call.shell;
  const piped = typeof input === 'function' ? [] : sourcesOf(input);
  call.shell.budget.spend(piped.length / 10);
  return { output: { madeFrom: [...piped, ...call.args.map((arg) => pathOf(call, arg))] } };
}

// What a program of unknown effect is probably after. No ruling rests on this: it only tells
// whose a change is when several commands were running.

const INTERPRETER = /(^|\/)(python[\d.]*|node|deno|bun|ruby|perl|php)$/;
const WRITING_CALL = /write|append|dump|unlink|rename|put_contents/i;
const QUOTED_FILE = /(?<=['"])[\w@/.-]{1,200}(?=['"])/g;
const FIXING_OPTION = /^(-w|--write|--fix|--in-place)$/;
const DEPENDENCY_VERB = /^(i|install|add|get|remove|rm|uninstall|update|upgrade)$/;

const MANIFEST_COMMAND = /^(version \S|pkg (set|delete|fix)|mod (tidy|edit))/;

/** The manifest that each package manager writes, and then its lock files. */
const MANIFESTS = new Map([
  ['npm', ['package.json', 'package-lock.json', 'npm-shrinkwrap.json']],
  ['pnpm', ['package.json', 'pnpm-lock.yaml']],
  ['yarn', ['package.json', 'yarn.lock']],
  ['bun', ['package.json', 'bun.lock', 'bun.lockb']],
  ['cargo', ['Cargo.toml', 'Cargo.lock']],
  ['go', ['go.mod', 'go.sum']],
  ['uv', ['pyproject.toml', 'uv.lock']],
  ['poetry', ['pyproject.toml', 'poetry.lock']],
]);

function noteLikelyTargets(call: Call): void {
  const { likelyTargets } = call.shell.findings;
  for (const typed of namesIn(call)) {
    if (likelyTargets.length >= SHELL_LIMITS.likelyTargets) return;
    const path = pathOf(call, typed);
    if (/[./]/.test(typed) && isResolved(path)) likelyTargets.push(path);
  }
}

function namesIn({ program, args, shell }: Call): string[] {
  const operands = args.filter((arg) => !arg.startsWith('-'));
  const files = MANIFESTS.get(program);
  const [verb = '', ...rest] = operands;
  if (files && DEPENDENCY_VERB.test(verb)) return rest.length > 0 ? files : files.slice(1);
  if (files && MANIFEST_COMMAND.test(operands.join(' '))) return files;
  if (args.some((arg) => FIXING_OPTION.test(arg))) return operands;
  if (!INTERPRETER.test(program)) return [];

  const script = [...args, typeof shell.input === 'string' ? shell.input : ''].join('\n');
  shell.budget.spend(0, script.length);
  return (WRITING_CALL.test(script) && script.match(QUOTED_FILE)) || [];
}

import { type Call, noteUnknown, type Program, pathOf, type Runner } from '../call';
import { sourcesOf } from '../reading';
import type { Outcome, Shell } from '../shell';
import { BUILTINS } from './builtins';
import { EDITORS } from './editors';
import { FILE_PROGRAMS } from './files';
import { find } from './find';
import { gh, git } from './git';
import { noteLikelyTargets } from './likely-targets';
import { PAIR_PROGRAMS } from './pair';
import { PRINTERS } from './printers';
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
  return typed.replace(SYSTEM_FOLDER, '').replace(/\.exe$/, '');
}

export function runProgram(shell: Shell, argv: string[], runner: Runner): Outcome {
  const [typed, ...args] = argv;
  if (typed === undefined) return { output: '' };
  const program = programNamed(typed);
  const isQuestion = args.length === 1 && /^--(version|help)$/.test(args[0] ?? '');
  if (isQuestion && !program.includes('/')) return {};
  const call = { program, args, shell, runner };
  const unknownsBefore = shell.findings.unknowns.length;
  const outcome = isPlainReader(program) ? {} : (PROGRAMS.get(program) ?? noteUnknown)(call);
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

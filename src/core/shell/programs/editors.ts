import { type Call, noteStep, noteUnknown, type Program, pathOf } from '../model/call';
import { SHELL_LIMITS } from '../model/limits';
import { optionReader } from '../model/options';
import { isResolved, UNRESOLVED } from '../model/reading';

// Programs that run a script of their own language, and can edit files in place.

function editInPlace(call: Call, files: string[], suffix: string, replacesLink: boolean): void {
  for (const path of files.map((file) => pathOf(call, file))) {
    if (suffix) noteStep(call, { kind: 'write', path: path + suffix, content: { file: path } });
    noteStep(call, { kind: 'edit', path, replacesLink });
  }
}

const readSed = optionReader('e|expression= f|file= i|I|in-place? l|line-length= follow-symlinks');

/** The `w` and `e` commands, and the flags of `s` with those names. It errs towards finding one. */
const SED_WRITES = /(^|[;{}\n/|#,$!\d])[ \tgpiImM]{0,8}([wW][ \t]*[^\s;]|e([\s;}]|$))/;
const SED_SLASHED = /s\/(?:\\.|[^\\/\n])*\/(?:\\.|[^\\/\n])*\/|\/(?:\\.|[^\\/\n])*\//g;

function sed(call: Call): void {
  // BSD sed takes the suffix as a word of its own, which is usually empty.
  const args = readSed(call.args.filter((arg, at) => arg !== '' || call.args[at - 1] !== '-i'));
  const files = [...args.operands];
  const scripts = args.has('expression', 'file') ? args.values('expression') : files.splice(0, 1);
  const mayWrite = (script: string) =>
    script.startsWith(UNRESOLVED) ||
    script.length > SHELL_LIMITS.scriptLength ||
    SED_WRITES.test(script.replace(SED_SLASHED, '/'));
  if (args.has('file') || scripts.some(mayWrite)) noteUnknown(call);
  const suffix = args.value('in-place');
  if (suffix !== undefined) editInPlace(call, files, suffix, !args.has('follow-symlinks'));
}

const readPerl = optionReader('e|E= i? I= M? m? F? x? C? d? D?', { stopsAtOperand: true });

function perl(call: Call): void {
  const args = readPerl(call.args);
  const suffix = args.value('i');
  const isSubstitution = (script: string) =>
    script.length <= SHELL_LIMITS.scriptLength &&
    /^\s*(s|tr|y)\W/.test(script) &&
    !/\W[a-z]{0,8}e[a-z]{0,8}\s*(;|$)|;\s*\S|[`\0]/.test(script);
  if (!args.has('E') || !args.values('E').every(isSubstitution)) noteUnknown(call);
  if (suffix !== undefined)
    editInPlace(call, args.operands.slice(args.has('E') ? 0 : 1), suffix, true);
}

const readAwk = optionReader('F= v=', { stopsAtOperand: true });

function awk(call: Call): void {
  const { operands, strangers } = readAwk(call.args);
  const script = operands[0] ?? '';
  const redirects = script.split(/[;}\n]/).some((statement) =>
    /[>|]/.test(
      statement
        .split(/\bprintf?\b/)
        .slice(1)
        .join(''),
    ),
  );
  const runs = /\bsystem\b|\|&|\|\s*getline|@(include|load)/.test(script);
  if (strangers.length > 0 || redirects || runs || !isResolved(script)) noteUnknown(call);
}

export const EDITORS: Record<string, Program> = { sed, gsed: sed, perl, awk, gawk: awk, mawk: awk };

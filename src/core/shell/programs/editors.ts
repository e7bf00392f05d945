import { type Call, noteStep, noteUnknown, type Program, pathOf } from '../model/call';
import { SHELL_LIMITS } from '../model/limits';
import { optionReader } from '../model/options';
import { isResolved, type Rewriter, UNRESOLVED } from '../model/reading';
import { posixRegExp, regExpOf } from '../model/regexp';
import type { Outcome } from '../model/shell';
import { byLines, rewritten } from './filters';
import { sedRewriter, withEscapes } from './sed-script';

// Programs that run a script of their own language, and can edit files in place.

function editInPlace(
  call: Call,
  files: string[],
  suffix: string,
  how: { replacesLink: boolean; rewrite?: Rewriter },
): void {
  for (const path of files.map((file) => pathOf(call, file))) {
    if (suffix) noteStep(call, { kind: 'write', path: path + suffix, content: { file: path } });
    noteStep(call, { kind: 'edit', path, ...how });
  }
}

const readSed = optionReader(`e|expression= f|file= i|I|in-place? l|line-length= follow-symlinks
  E|r|regexp-extended n|silent|quiet`);

/** The `w` and `e` commands, and the flags of `s` with those names. It errs towards finding one. */
const SED_WRITES = /(^|[;{}\n/|#,$!\d])[ \tgpiImM]{0,8}([wW][ \t]*[^\s;]|e([\s;}]|$))/;
const SED_SLASHED = /s\/(?:\\.|[^\\/\n])*\/(?:\\.|[^\\/\n])*\/|\/(?:\\.|[^\\/\n])*\//g;

function sed(call: Call): Outcome | undefined {
  // BSD sed takes the suffix as a word of its own, which is usually empty.
  const args = readSed(call.args.filter((arg, at) => arg !== '' || call.args[at - 1] !== '-i'));
  const files = [...args.operands];
  const scripts = args.has('expression', 'file') ? args.values('expression') : files.splice(0, 1);
  const mayWrite = (script: string) =>
    script.startsWith(UNRESOLVED) ||
    script.length > SHELL_LIMITS.scriptLength ||
    SED_WRITES.test(script.replace(SED_SLASHED, '/'));
  const isUnknown = args.has('file') || scripts.some(mayWrite);
  if (isUnknown) noteUnknown(call);
  const script = scripts.join('\n');
  const options = { isExtended: args.has('regexp-extended'), isQuiet: args.has('quiet') };
  const isPlain = !isUnknown && isResolved(script) && args.strangers.length === 0;
  const rewrite = isPlain ? sedRewriter(script, options) : undefined;
  const suffix = args.value('in-place');
  if (suffix === undefined) return rewrite && rewritten(call, files, rewrite);
  editInPlace(call, files, suffix, { replacesLink: !args.has('follow-symlinks'), rewrite });
  return undefined;
}

const readPerl = optionReader('e|E= i? I= M? m? F? x? C? d? D?', { stopsAtOperand: true });

function perl(call: Call): void {
  // `-0777` would be taken for four options.
  const args = readPerl(call.args.map((arg) => arg.replace(/^-0777/, '-0')));
  const suffix = args.value('i');
  const isSubstitution = (script: string) =>
    isResolved(script) &&
    !/`|@\{|\(\?+\{/.test(script) &&
    (PERL_SUBSTITUTION.test(script) ||
      (/^(s|tr|y)\W/.test(script) && !/\W[a-z]{0,8}e[a-z]{0,8}\s*(;|$)|;\s*\S/.test(script)));
  const script = args.values('E').join(';');
  const scripts =
    (script.length <= SHELL_LIMITS.scriptLength && script.match(PERL_STATEMENT)) || [];
  const isKnown = scripts.length > 0 && scripts.every(isSubstitution);
  if (!isKnown) noteUnknown(call);
  const isLoop =
    args.strangers.includes('-p') && args.strangers.every((flag) => /^-[p0w]$/.test(flag));
  const rewrite =
    isKnown && isLoop ? perlRewriter(scripts, args.strangers.includes('-0')) : undefined;
  const files = args.operands.slice(args.has('E') ? 0 : 1);
  if (suffix !== undefined) editInPlace(call, files, suffix, { replacesLink: true, rewrite });
}

const PERL_STATEMENT =
  /s([/|#!,])(?:(?:\\[\s\S]|(?!\1)[^\\])*\1){2}[a-z]*(?=\s*(?:;|$))|[^\s;][\s\S]*/g;
const PERL_SUBSTITUTION =
  /^s([/|#!,])((?:\\[\s\S]|(?!\1)[^\\])+)\1((?:\\[\s\S]|(?!\1)[^\\])*)\1([gims]*)$/;
/** Variables, and the escapes that JavaScript reads otherwise. Other escapes have been taken out. */
const ONLY_IN_PERL = /[$@][A-Za-z_]|\$\{\D|\\[AzZKQEhRULul]|\[:/;

/** Perl's expressions are mostly JavaScript's. Undefined when one of them is not. */
function perlRewriter(statements: string[], isWholeFile: boolean): Rewriter | undefined {
  const substitutions: ((text: string) => string)[] = [];
  for (const statement of statements) {
    const [, , source, template = '', flags = ''] = PERL_SUBSTITUTION.exec(statement) ?? [];
    if (!source || ONLY_IN_PERL.test(`${source}/${template}`.replace(/\\\W/g, '')))
      return undefined;
    // Perl's `$` also matches before a last newline.
    const ends = source.replace(/\\[\s\S]|\[(?:\\[\s\S]|[^\]\\])*\]|\$/g, (token) =>
      token === '$' && !flags.includes('m') ? '(?=\\n?$)' : token,
    );
    const pattern = regExpOf(ends, flags);
    if (!pattern) return undefined;
    const filled = (...groups: unknown[]) =>
      template.replace(/[$\\](\d)|\$\{(\d)\}|\$&|\\[\s\S]/g, (mark, bare, braced) =>
        (bare ?? braced ?? mark === '$&')
          ? String(groups.slice(0, -2)[bare ?? braced ?? 0] ?? '')
          : withEscapes(mark),
      );
    substitutions.push((text) => text.replace(pattern, filled));
  }
  return (text) =>
    (isWholeFile ? [text] : text.split(/(?<=\n)/))
      .map((record) => substitutions.reduce((soFar, substitute) => substitute(soFar), record))
      .join('');
}

const readAwk = optionReader('F= v=', { stopsAtOperand: true });

function awk(call: Call): Outcome | undefined {
  const args = readAwk(call.args);
  const { operands, strangers } = args;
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
  const [, filter = '', field] =
    /^\s*(?:\/([^/]+)\/|NR\s*>\s*1)?\s*\{\s*print\s+\$(\d+|NF)\s*;?\s*\}\s*$/.exec(script) ?? [];
  const pattern = posixRegExp(filter, true);
  if (!field || field === '0' || !pattern || args.has('F') || operands.length > 1) return undefined;
  return byLines(call, (lines) =>
    lines
      .slice(/^\s*NR/.test(script) ? 1 : 0)
      .filter((line) => pattern.test(line))
      .map(
        (line) =>
          line
            .trim()
            .split(/\s+/)
            .at(field === 'NF' ? -1 : Number(field) - 1) ?? '',
      ),
  );
}

export const EDITORS: Record<string, Program> = { sed, gsed: sed, perl, awk, gawk: awk, mawk: awk };

import { type Call, pathOf } from '../model/call';
import { optionReader } from '../model/options';
import { isResolved, type Rewriter, UNRESOLVED } from '../model/reading';
import { posixRegExp, withinTimeLimit } from '../model/regexp';
import { type Outcome, streamText } from '../model/shell';
import { filesWithMatches } from './listings';

// What stands in a pipe between a list and the program that acts on it. Each gives undefined where
// its output cannot be told.

/** The output of a program that rewrites one file, or else its input. */
export function rewritten(call: Call, files: string[], rewrite: Rewriter): Outcome | undefined {
  const { input } = call.shell;
  if (files.length > 1) return undefined;
  if (files[0] !== undefined) return { output: { madeFrom: [pathOf(call, files[0])], rewrite } };
  if (typeof input === 'object')
    return 'file' in input ? { output: { madeFrom: [input.file], rewrite } } : undefined;
  const output = () => {
    const text = streamText(input);
    return (isResolved(text) ? withinTimeLimit(() => rewrite(text)) : undefined) ?? UNRESOLVED;
  };
  return { output };
}

export function byLines(
  call: Call,
  change: (lines: string[]) => string[],
  files: string[] = [],
): Outcome | undefined {
  return rewritten(call, files, (text) =>
    change(text === '' ? [] : text.replace(/\n$/, '').split('\n'))
      .map((line) => `${line}\n`)
      .join(''),
  );
}

const readGrep = optionReader(`v|invert-match i|ignore-case E|extended-regexp F|fixed-strings
  w|word-regexp e|regexp=`);

function grep(call: Call): Outcome | undefined {
  const args = readGrep(call.args);
  if (args.strangers.length > 0) return filesWithMatches(call);
  const files = [...args.operands];
  const sources = args.has('regexp') ? args.values('regexp') : files.splice(0, 1);
  const isFixed = args.has('fixed-strings') || call.program === 'fgrep';
  const isExtended = isFixed || args.has('extended-regexp') || call.program === 'egrep';
  const patterns = sources
    .map((source) => (isFixed ? source.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&') : source))
    .map((source) => (args.has('word-regexp') ? `\\b${source}\\b` : source))
    .map((source) => posixRegExp(source, isExtended, args.has('ignore-case') ? 'i' : ''));
  if (!sources.every(isResolved) || patterns.includes(undefined)) return undefined;
  const isKept = (line: string) =>
    patterns.some((pattern) => pattern?.test(line)) !== args.has('invert-match');
  return byLines(call, (lines) => lines.filter(isKept), files);
}

function headOrTail(call: Call): Outcome | undefined {
  const found = /^(?:-n ?(\+)?|-)(\d+)$/.exec(call.args.join(' ') || '-10');
  if (!found) return undefined;
  const count = Number(found[2]);
  if (call.program === 'head') return byLines(call, (lines) => lines.slice(0, count));
  return byLines(call, (lines) =>
    lines.slice(Math.max(0, found[1] ? count - 1 : lines.length - count)),
  );
}

function cut(call: Call): Outcome | undefined {
  const start = /^-[cb] ?([1-9]\d*)-$/.exec(call.args.join(' '))?.[1];
  return start
    ? byLines(call, (lines) => lines.map((line) => line.slice(Number(start) - 1)))
    : undefined;
}

/** A list that is separated by NULs is kept as one of lines, so this changes nothing. */
function tr({ args, shell }: Call): Outcome | undefined {
  return args.join(' ') === '\\n \\0' && typeof shell.input === 'function'
    ? { output: shell.input }
    : undefined;
}

export const TEXT_FILTERS: Record<string, (call: Call) => Outcome | undefined> = {
  grep,
  egrep: grep,
  fgrep: grep,
  head: headOrTail,
  tail: headOrTail,
  cut,
  tr,
};

import { tmpdir } from 'node:os';
import { join, posix } from 'node:path';
import { type Call, type Program, pathOf } from '../model/call';
import { isResolved, UNRESOLVED } from '../model/reading';
import type { Outcome } from '../model/shell';

// Programs whose output is worth knowing: it becomes a file's content or another's argument.

const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r', '\\': '\\' };

function withEscapes(text: string): string {
  return text.replace(/\\([\s\S])/g, (_, letter: string) => ESCAPES[letter] ?? UNRESOLVED);
}

function echo({ args }: Call): Outcome {
  const firstWord = args.findIndex((arg) => !/^-[neE]+$/.test(arg));
  const flags = (firstWord < 0 ? args : args.slice(0, firstWord)).join('');
  const words = firstWord < 0 ? '' : args.slice(firstWord).join(' ');
  const text = /e[^E]*$/.test(flags) ? withEscapes(words) : words;
  return { output: flags.includes('n') ? text : `${text}\n` };
}

function printf({ args, shell }: Call): Outcome {
  if (args[0] === '-v') {
    shell.variables.set(args[1] ?? '', UNRESOLVED);
    return { output: '' };
  }
  const [format = '', ...values] = args[0] === '--' ? args.slice(1) : args;
  const output = () => {
    let text = '';
    let used = 0;
    do {
      shell.budget.spend(1, format.length);
      text += withEscapes(format).replace(/%([\s\S]?)/g, (_, letter: string) => {
        if (letter === '%') return '%';
        const value = values[used++] ?? '';
        return letter === 's' ? value : UNRESOLVED;
      });
    } while (used > 0 && used < values.length);
    return text;
  };
  return { output };
}

function cat(call: Call): Outcome {
  const [file = '-', ...others] = call.args;
  if (others.length > 0 || /^-./.test(file)) return {};
  return { output: file === '-' ? call.shell.input : { file: pathOf(call, file) } };
}

function ofOnePath(change: (path: string) => string): Program {
  return ({ args: [path = UNRESOLVED, ...others] }) =>
    isResolved(path) && others.length === 0 ? { output: `${change(path)}\n` } : {};
}

/** The name is made up. What matters is that it lies in the temporary folder. */
function mktemp({ args }: Call): Outcome {
  const isPlain = args.every((arg) => /^-[dqu]+$/.test(arg));
  return isPlain ? { output: `${join(tmpdir(), 'tmp.XXXXXXXXXX')}\n` } : {};
}

export const PRINTERS: Record<string, Program> = {
  echo,
  printf,
  cat,
  mktemp,
  pwd: ({ shell }) => ({ output: `${shell.cwd}\n` }),
  dirname: ofOnePath(posix.dirname),
  basename: ofOnePath(posix.basename),
};

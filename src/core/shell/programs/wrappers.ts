import { type Call, noteStep, onlyReads, type Program, pathOf } from '../model/call';
import { optionReader } from '../model/options';
import { isResolved, UNRESOLVED } from '../model/reading';
import { countFindings, fork, type Outcome, streamText } from '../model/shell';

const LEADING = { stopsAtOperand: true };

/** Runs the command that follows its options and `ownOperands` words of its own. */
function wrapper(syntax: string, ownOperands = 0): Program {
  const read = optionReader(syntax, LEADING);
  return (call) => {
    const args = read(call.args);
    const folder = args.value('chdir');
    const output = args.value('output');
    if (output) noteStep(call, { kind: 'write', path: pathOf(call, output), content: UNRESOLVED });
    const shell = fork(call.shell, folder === undefined ? {} : { cwd: pathOf(call, folder) });
    const argv = args.operands.slice(ownOperands);
    for (let first = argv[0]; first && /^(\w+=|-$)/.test(first); first = argv[0]) {
      const [name = '', ...value] = first.split('=');
      shell.variables.set(name, value.join('='));
      argv.shift();
    }
    const script = args.value('split-string');
    if (script !== undefined) return call.runner.runText(shell, [script, ...argv].join(' '));
    return call.runner.run(shell, argv);
  };
}

function detached(program: Program): Program {
  return (call) => {
    const { findings } = call.shell;
    const before = countFindings(findings);
    program(call);
    if (countFindings(findings) > before) findings.runsInBackground = true;
  };
}

const readCommandOptions = optionReader('p v V', LEADING);

/** Runs in the same shell, so that `command cd` changes its folder. */
function command({ args, shell, runner }: Call): Outcome {
  const options = readCommandOptions(args);
  return options.has('v', 'V') ? {} : runner.run(shell, options.operands);
}

const readShell = optionReader('c s n o= O= rcfile= init-file=', LEADING);

function shellProgram(call: Call): Outcome {
  const args = readShell(call.args);
  if (args.has('n')) return {};
  const [first, , ...parameters] = args.operands;
  const isFromInput = first === undefined || first === '-' || args.has('s');
  if (!args.has('c') && !isFromInput) {
    // By its path, a script is unknown unless it is Pair's launcher.
    const script = first.includes('/') ? first : `./${first}`;
    return call.runner.run(fork(call.shell), [script, ...args.operands.slice(1)]);
  }
  const script = args.has('c') ? (first ?? '') : streamText(call.shell.input);
  const shell = fork(call.shell, { functions: new Map(), folderStack: [] });
  shell.parameters = args.has('c') ? parameters : undefined;
  if (args.has('c')) shell.variables.set('0', args.operands[1] ?? call.program);
  else shell.input = UNRESOLVED;
  return { output: call.runner.runText(shell, script).output };
}

const readXargs = optionReader(
  `0|null a|arg-file= d|delimiter= E= I= J= i|replace? L= l? n|max-args= P|max-procs= s|max-chars=
  r|no-run-if-empty`,
  LEADING,
);

function xargs({ args, shell, runner }: Call): void {
  const options = readXargs(args);
  const argv = options.operands;
  const mark = options.value('I') ?? options.value('J') ?? (options.has('replace') ? '{}' : '');
  const commandFor = (items: string[]) =>
    mark ? argv.map((arg) => arg.split(mark).join(items[0])) : [...argv, ...items];
  if (argv.length === 0) return;
  if (onlyReads(shell, (trial) => runner.run(trial, commandFor([UNRESOLVED])))) return;

  const isByLine = /^(\\n|\n)$/.test(options.value('delimiter') ?? '\n');
  const text = options.has('arg-file') || !isByLine ? UNRESOLVED : streamText(shell.input);
  const isVerbatim = options.has('null', 'delimiter');
  const isPlain = isResolved(text) && (isVerbatim || !/["'\\]/.test(text));
  const separator = mark || isVerbatim ? '\n' : /\s+/;
  const items = isPlain ? text.split(separator).filter(Boolean) : [UNRESOLVED];
  const size = mark ? 1 : Math.max(1, Number(options.value('max-args')) || items.length);
  for (let start = 0; start < items.length; start += size) {
    runner.run(fork(shell, { input: '' }), commandFor(items.slice(start, start + size)));
  }
}

export const WRAPPERS: Record<string, Program> = {
  env: wrapper('u|unset= C|chdir= S|split-string='),
  sudo: wrapper('u|user= g|group= h|host= p|prompt= C= r= t= T= U= D|chdir='),
  doas: wrapper('u= C='),
  time: wrapper('f|format= o|output='),
  nice: wrapper('n|adjustment='),
  ionice: wrapper('c|class= n|classdata='),
  stdbuf: wrapper('i= o= e='),
  timeout: wrapper('k|kill-after= s|signal=', 1),
  caffeinate: wrapper('t= w='),
  exec: wrapper('a='),
  busybox: wrapper(''),
  nohup: detached(wrapper('')),
  setsid: detached(wrapper('')),
  command,
  builtin: command,
  xargs,
  bash: shellProgram,
  sh: shellProgram,
  dash: shellProgram,
  zsh: shellProgram,
  ksh: shellProgram,
};

import { type Call, noteStep, noteUnknown, type Program, pathOf } from '../model/call';
import { optionReader } from '../model/options';
import { isResolved } from '../model/reading';
import { PACKAGED_PROGRAMS } from './files';
import { followPackageScript } from './package-scripts';

const readPair = optionReader('repo= agent=', { stopsAtOperand: true });

const ACTS_ON_GIT = ['commit', 'switch', 'pull', 'park'];

function pair(call: Call): void {
  const options = readPair(call.args);
  const [command = '', ...args] = options.operands;
  if (isResolved(command)) call.shell.findings.pairCommands.push(command);
  else noteUnknown(call);
  if (!ACTS_ON_GIT.includes(command)) return;
  const folder = pathOf(call, options.value('repo') ?? '.');
  noteStep({ ...call, program: `pair ${command}` }, { kind: 'pair', folder, command, args });
}

/** A program that starts a script or a package, which is of unknown effect unless it is Pair. */
function launcher(syntax: string, verb?: RegExp): Program {
  const read = optionReader(syntax, { stopsAtOperand: true });
  return (call) => {
    const args = verb?.test(call.args[0] ?? '') ? call.args.slice(1) : call.args;
    const [script = '', ...rest] = read(args).operands;
    const isPair = /(^|[\\/])pair(\.[cm]?js|@[\w.]+)?$/.test(script);
    const words = rest[0] === '--' ? rest.slice(1) : rest;
    const name = script.replace(/@[\w.^~-]+$/, '');
    if (isPair) pair({ ...call, args: words });
    else if (call.args.join(' ') !== '-v') noteUnknown(call);
    if (Object.hasOwn(PACKAGED_PROGRAMS, name) || name === 'kill-port')
      call.runner.run(call.shell, [name, ...words]);
  };
}

function packageManager(launch: Program): Program {
  return (call) => {
    launch(call);
    followPackageScript(call);
  };
}

export const PAIR_PROGRAMS: Record<string, Program> = {
  pair,
  node: launcher('r|require= import= e|eval= p|print='),
  npx: launcher('p|package='),
  bunx: launcher('p|package='),
  npm: packageManager(launcher('package=', /^(exec|x)$/)),
  pnpm: packageManager(launcher('package=', /^(exec|dlx)$/)),
  yarn: packageManager(launcher('', /^(exec|dlx|run)$/)),
  bun: packageManager(launcher('', /^x$/)),
};

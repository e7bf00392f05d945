import { dirname, join, resolve } from 'node:path';
import { isObject, isString, parseObject } from '../../base/json';
import { type Call, pathOf } from '../model/call';
import { readSmallFile } from '../model/disk';
import { isResolved } from '../model/reading';
import { fork } from '../model/shell';

/** Those that need no `run` in front with npm and bun. Yarn and pnpm take any script so. */
const SHORTHAND = /^(test|start)$/;

/** Follows `npm run clean` into package.json, since that is where most `rimraf` and `git clean` lie. */
export function followPackageScript(call: Call): void {
  const { program, shell, runner } = call;
  const dashes = call.args.includes('--') ? call.args.indexOf('--') : undefined;
  const words = call.args
    .slice(0, dashes)
    .filter((arg) => !/^(-s|--silent|--if-present)$/.test(arg));
  const hasVerb = /^run(-script)?$/.test(words[0] ?? '');
  const [name = '', ...others] = words.slice(hasVerb ? 1 : 0);
  const isScript = hasVerb || SHORTHAND.test(name) || program === 'yarn' || program === 'pnpm';
  // An option may choose another package, and an argument may change what the script does.
  if (!isScript || others.length > 0 || dashes !== undefined || !isResolved(shell.cwd)) return;

  const { folder, scripts } = nearestPackage(resolve(pathOf(call, '.')));
  if (!isString(scripts[name])) return;
  const { findings } = shell;
  const { runsInBackground, steps } = findings;
  const stepsBefore = steps.length;
  for (const script of [scripts[`pre${name}`], scripts[name], scripts[`post${name}`]].filter(
    isString,
  )) {
    runner.runText(fork(shell, { cwd: folder, parameters: [] }), script);
  }
  for (const step of steps.slice(stepsBefore)) step.isInScript = true;
  // Scripts use `&` to run their parts side by side.
  findings.runsInBackground = runsInBackground;
}

function nearestPackage(start: string): { folder: string; scripts: Record<string, unknown> } {
  for (let folder = start; ; folder = dirname(folder)) {
    const manifest = readSmallFile(join(folder, 'package.json'));
    if (!manifest && folder !== dirname(folder)) continue;
    const scripts = parseObject(new TextDecoder().decode(manifest))?.scripts;
    return { folder, scripts: isObject(scripts) ? scripts : {} };
  }
}

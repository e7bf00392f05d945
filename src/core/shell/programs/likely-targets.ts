import { type Call, pathOf } from '../call';
import { SHELL_LIMITS } from '../limits';
import { isResolved } from '../reading';

// What a program of unknown effect is probably after. No ruling rests on this: it only tells
// whose a change is when several commands were running.

const INTERPRETER = /(^|\/)(python[\d.]*|node|deno|bun|ruby|perl|php)$/;
const WRITING_CALL = /write|append|dump|unlink|rename|put_contents/i;
const QUOTED_FILE = /(?<=['"])[\w@/.-]{1,200}(?=['"])/g;
const FIXING_OPTION = /^(-w|--write|--fix|--in-place)$/;
const DEPENDENCY_VERB = /^(i|install|add|get|remove|rm|uninstall|update|upgrade)$/;

const MANIFESTS = new Map([
  ['npm', 'package.json'],
  ['pnpm', 'package.json'],
  ['yarn', 'package.json'],
  ['bun', 'package.json'],
  ['cargo', 'Cargo.toml'],
  ['go', 'go.mod'],
  ['uv', 'pyproject.toml'],
  ['poetry', 'pyproject.toml'],
]);

export function noteLikelyTargets(call: Call): void {
  const { likelyTargets } = call.shell.findings;
  for (const typed of namesIn(call)) {
    if (likelyTargets.length >= SHELL_LIMITS.likelyTargets) return;
    const path = pathOf(call, typed);
    if (/[./]/.test(typed) && isResolved(path)) likelyTargets.push(path);
  }
}

function namesIn({ program, args, shell }: Call): string[] {
  const operands = args.filter((arg) => !arg.startsWith('-'));
  const manifest = MANIFESTS.get(program);
  const [verb = '', ...packages] = operands;
  if (manifest && DEPENDENCY_VERB.test(verb)) return packages.length > 0 ? [manifest] : [];
  if (args.some((arg) => FIXING_OPTION.test(arg))) return operands;
  if (!INTERPRETER.test(program)) return [];

  const script = [...args, typeof shell.input === 'string' ? shell.input : ''].join('\n');
  shell.budget.spend(0, script.length);
  return (WRITING_CALL.test(script) && script.match(QUOTED_FILE)) || [];
}

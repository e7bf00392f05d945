import {
  type AndOr,
  type Assignment,
  type Command,
  type CompoundList,
  type For,
  type If,
  type ParsedScript,
  type Pipeline,
  type PipelineNode,
  parse,
  type Statement,
  type While,
} from 'unbash';
import { noteUnknown, onlyReads, type Runner } from '../model/call';
import { SHELL_LIMITS } from '../model/limits';
import { isResolved, sourcesOf, UNRESOLVED } from '../model/reading';
import {
  countFindings,
  fork,
  type Outcome,
  OverLimit,
  perhaps,
  type Shell,
  type Stream,
  streamText,
} from '../model/shell';
import { isPlainReader } from '../programs/readers';
import { programNamed, runProgram } from '../programs/table';
import { arrayValue, itemsOf } from './expansions';
import { withRedirects } from './redirects';
import { Expander } from './words';

// Follows the syntax tree as bash would, but takes every branch whose condition it cannot tell.

type Node = PipelineNode | AndOr | CompoundList;

const runner: Runner = {
  run(shell, argv) {
    for (const arg of argv) shell.budget.spend(0, 1 + arg.length);
    return nested(shell, () => runProgram(shell, argv, runner));
  },
  runText,
};

export function runText(shell: Shell, text: string): Outcome {
  // The parser goes over the rest of the text again for each expansion that is left open.
  shell.budget.spend(1, text.length * (1 + 3 * deepestExpansion(text)));
  // An unresolved piece could be any shell text, but the commands around it still count.
  if (!isResolved(text)) noteUnknown({ program: 'a script built at run time', shell });
  return runScript(shell, parse(text));
}

function deepestExpansion(text: string): number {
  let depth = 0;
  let deepest = 0;
  for (const [mark] of text.matchAll(/[$<>][({[]|[)}\]]/g)) {
    depth = mark.length > 1 ? depth + 1 : Math.max(0, depth - 1);
    deepest = Math.max(deepest, depth);
  }
  return deepest;
}

function runScript(shell: Shell, script: ParsedScript): Outcome {
  // Bash runs the lines before a syntax error, so what could be parsed is read as well.
  if (script.errors?.length) noteUnknown({ program: 'text that does not parse', shell });
  return runStatements(shell, script.commands);
}

function expanderOf(shell: Shell): Expander {
  return new Expander(shell, (outer, script) => runScript(fork(outer), script).output);
}

function nested(shell: Shell, run: () => Outcome): Outcome {
  shell.budget.spend(1);
  if (++shell.depth > SHELL_LIMITS.nesting) throw new OverLimit();
  const outcome = run();
  shell.depth--;
  return outcome;
}

function runStatements(shell: Shell, statements: readonly Statement[]): Outcome {
  const outcomes: Outcome[] = [];
  for (const { command, background } of statements) {
    if (shell.hasExited) break;
    outcomes.push(background ? runInBackground(shell, command) : run(shell, command));
  }
  return inSequence(shell, outcomes);
}

function inSequence(shell: Shell, outcomes: Outcome[]): Outcome {
  if (outcomes.length === 1) return outcomes[0] ?? {};
  const succeeds = outcomes.at(-1)?.succeeds;
  const madeFrom = outcomes.flatMap(({ output }) =>
    typeof output === 'object' ? sourcesOf(output) : [],
  );
  shell.budget.spend(madeFrom.length / 10);
  if (madeFrom.length > 0) return { output: { madeFrom }, succeeds };
  const output = () => {
    const texts = outcomes.map((outcome) => streamText(outcome.output));
    for (const text of texts) shell.budget.spend(0, text.length);
    return texts.join('');
  };
  return { output, succeeds };
}

function runInBackground(shell: Shell, node: Node): Outcome {
  const before = countFindings(shell.findings);
  run(fork(shell, { mayBeSkipped: true }), node);
  if (countFindings(shell.findings) > before) shell.findings.runsInBackground = true;
  return {};
}

function run(shell: Shell, node: Node): Outcome {
  return nested(shell, () => runNode(shell, node));
}

function runNode(shell: Shell, node: Node): Outcome {
  switch (node.type) {
    case 'Command':
      return withRedirects(shell, expanderOf(shell), node.redirects, () => runCommand(shell, node));
    case 'Redirected':
      return withRedirects(shell, expanderOf(shell), node.redirects, () =>
        run(shell, node.command),
      );
    case 'CompoundList':
      return runStatements(shell, node.commands);
    case 'AndOr':
      return runChain(shell, node);
    case 'Pipeline':
      return runPipeline(shell, node);
    case 'Subshell':
      return run(fork(shell), node.body);
    case 'BraceGroup':
      return run(shell, node.body);
    case 'Coproc':
      return runInBackground(shell, node.body);
    case 'If':
      return runIf(shell, node);
    case 'For':
      return runFor(shell, node);
    case 'While':
      return runWhile(shell, node);
    case 'Select':
      for (const word of node.wordlist ?? []) expanderOf(shell).skim(word);
      shell.variables.set(node.name.value, UNRESOLVED);
      return runLoopBody(shell, node.body);
    case 'ArithmeticFor':
      for (const part of [node.initialize, node.test, node.update]) {
        if (part) expanderOf(shell).skim(part);
      }
      return runLoopBody(shell, node.body);
    case 'Case':
      expanderOf(shell).skim(node.word);
      for (const item of node.items) perhaps(shell, (branch) => run(branch, item.body));
      return {};
    case 'Function':
      shell.functions.set(node.name.value, node.body);
      return { output: '' };
    case 'TestCommand':
    case 'ArithmeticCommand':
      expanderOf(shell).skim(node);
      return { output: '' };
  }
}

/** What follows `&&` is taken to run, since that is what the command is written for. */
function runChain(shell: Shell, { commands, operators }: AndOr): Outcome {
  const outcomes: Outcome[] = [];
  let succeeds: boolean | undefined = true;
  for (const [index, command] of commands.entries()) {
    const isFallback = operators[index - 1] === '||';
    if (shell.hasExited || succeeds === isFallback) continue;
    if (succeeds === undefined && isFallback) {
      perhaps(shell, (branch) => run(branch, command));
      outcomes.push({});
      continue;
    }
    const outcome = run(shell, command);
    outcomes.push(outcome);
    // An exit in there may not be reached, so whatever comes after the chain still counts.
    if (succeeds === undefined) shell.hasExited = false;
    if (succeeds !== undefined || outcome.succeeds === false) succeeds = outcome.succeeds;
  }
  return { ...inSequence(shell, outcomes), succeeds };
}

function runPipeline(shell: Shell, { commands, prefixes }: Pipeline): Outcome {
  let input: Stream = shell.input;
  let outcome: Outcome = {};
  for (const command of commands) {
    outcome = run(commands.length > 1 ? fork(shell, { input }) : shell, command);
    input = outcome.output ?? UNRESOLVED;
  }
  return commands.length > 1 || prefixes.length > 0 ? { output: outcome.output } : outcome;
}

function runIf(shell: Shell, node: If): Outcome {
  let isCertain = true;
  for (const { clause, then } of [node, ...node.elif]) {
    const { succeeds } = run(shell, clause);
    if (succeeds === false) continue;
    if (succeeds && isCertain) return run(shell, then);
    perhaps(shell, (branch) => run(branch, then));
    isCertain = false;
  }
  const otherwise = node.else;
  if (otherwise && isCertain) return run(shell, otherwise);
  if (otherwise) perhaps(shell, (branch) => run(branch, otherwise));
  return {};
}

function runFor(shell: Shell, { name, wordlist, body }: For): Outcome {
  const isHarmless = onlyReads(shell, (trial) => {
    trial.variables.set(name.value, UNRESOLVED);
    run(trial, body);
  });
  if (isHarmless) {
    for (const word of wordlist ?? []) expanderOf(shell).skim(word);
    shell.variables.set(name.value, UNRESOLVED);
    return runLoopBody(shell, body);
  }
  const values = wordlist?.flatMap((word) => expanderOf(shell).fields(word));
  for (const value of values ?? shell.parameters ?? [UNRESOLVED]) {
    shell.variables.set(name.value, value);
    run(shell, body);
  }
  return {};
}

/** `… | while read file` goes over a list as `for` does. */
function runWhile(shell: Shell, { clause, body }: While): Outcome {
  run(shell, clause);
  const [first, ...others] = clause.commands;
  const reader =
    first?.command.type === 'Command' && others.length === 0 ? first.command : undefined;
  const words = [reader?.name, ...(reader?.args ?? [])].map((word) => word?.text).join(' ');
  const names = /^read (?:-r )?(?:-d '' )?(?:-r )?(\w[\w ]*)$/.exec(words)?.[1]?.split(' ');
  const isOverList = names !== undefined && !onlyReads(shell, (trial) => run(trial, body));
  const list = isOverList ? streamText(shell.input) : UNRESOLVED;
  if (names === undefined || !isResolved(list)) return runLoopBody(shell, body);
  for (const line of list.split('\n').slice(0, -1)) {
    perhaps(shell, (branch) => {
      // The last name gets the rest of the line.
      const fields = line.trim().split(/(\s+)/);
      for (const [at, name] of names.entries()) {
        branch.variables.set(
          name,
          fields.slice(2 * at, at === names.length - 1 ? undefined : 2 * at + 1).join(''),
        );
      }
      run(branch, body);
    });
  }
  return {};
}

/**
 * The body is read twice. In the second round, the variables that the first one changed are
 * unresolved.
 */
function runLoopBody(shell: Shell, body: CompoundList): Outcome {
  const { cwd } = shell;
  const before = new Map(shell.variables);
  perhaps(shell, (branch) => run(branch, body));
  const hasChanged = [...before].some(([name, value]) => shell.variables.get(name) !== value);
  if (hasChanged || shell.cwd !== cwd) perhaps(shell, (branch) => run(branch, body));
  return {};
}

function runCommand(shell: Shell, command: Command): Outcome {
  const expander = expanderOf(shell);
  const assignments = command.prefix.filter((item) => item.type === 'Assignment');
  if (!command.name) {
    for (const assignment of assignments) assign(shell, assignment);
    return { output: '' };
  }

  const argv = expander.fields(command.name);
  const body = shell.functions.get(argv[0] ?? '');
  // What a reader's globs match cannot matter, so no folder is listed for them.
  const isReader = !body && isPlainReader(programNamed(argv[0] ?? ''));
  const args = command.args.flatMap((arg) => {
    if (arg.type === 'Assignment') return `${arg.name}=${assignedValue(shell, arg)}`;
    return isReader ? expander.text(arg) : expander.fields(arg);
  });

  const outer = assignments.map(({ name }) => [name, shell.variables.get(name)] as const);
  for (const assignment of assignments) assign(shell, assignment);
  const outcome = body
    ? runFunction(shell, body, args)
    : runProgram(shell, [...argv, ...args], runner);
  for (const [name, value] of outer) {
    if (value === undefined) shell.variables.delete(name);
    else shell.variables.set(name, value);
  }
  return outcome;
}

function runFunction(shell: Shell, body: Node, args: string[]): Outcome {
  const { parameters } = shell;
  shell.parameters = args;
  const { output } = run(shell, body);
  shell.parameters = parameters;
  return { output };
}

function assign(shell: Shell, assignment: Assignment): void {
  shell.variables.set(assignment.name, assignedValue(shell, assignment));
}

function assignedValue(shell: Shell, assignment: Assignment): string {
  const { name, value, append, index } = assignment;
  if (value.type === 'ArrayValue' && !index) {
    const earlier = append ? (itemsOf(shell.variables.get(name)) ?? [UNRESOLVED]) : [];
    const items = value.elements.flatMap((word) => expanderOf(shell).fields(word));
    const isKeyed = value.elements.some(({ text }) => text.startsWith('['));
    shell.budget.spend(earlier.length / 10);
    return isKeyed ? UNRESOLVED : arrayValue([...earlier, ...items]);
  }
  if (value.type === 'ArrayValue' || index) {
    expanderOf(shell).skim(assignment);
    return UNRESOLVED;
  }
  const start = append ? expanderOf(shell).variable(name) : '';
  return start + expanderOf(shell).text(value);
}

import { resolve } from 'node:path';
import { readWith } from '../bash/read';
import { runText } from '../bash/walk';
import { noteUnknown, type Runner } from '../model/call';
import { isResolved, type Place, type Reading, sourcesOf, UNRESOLVED } from '../model/reading';
import { countFindings, fork, perhaps, type Shell } from '../model/shell';
import { runProgram } from '../programs/table';
import { cmdletNamed, filesMatching, isReader, type Result, write } from './cmdlets';
import { type Argument, bind, madeFrom, type Value } from './parameters';
import { type Command, Parser, type Part, type Statement, type Word } from './syntax';

/** Reads a PowerShell command without running it. */
export function readPowerShell(command: string, place: Place): Reading {
  return readWith(runPowerShell, command, place);
}

/** These give a value, and change nothing on disk. */
const HARMLESS_METHOD =
  /(\.(replace|split|trim\w*|substring|to(string|lower|upper)|contains|\w*indexof|\w+swith|insert|pad\w+)|\[(math|string|regex)\]::\w+|encoding\]::new)$/i;
/** Any other bare word in an expression may be a command that the parser has missed. */
const EXPRESSION_WORD = /^([-+*/%!.[\d]|@\w)/;

const runner: Runner = { run: (shell, argv) => runProgram(shell, argv, runner), runText };

const known = (text: string): Value => ({ items: [text], sources: [] });

const keyOf = (variable: string) => variable.toLowerCase().replace(/^(script|global):/, '');

/** Follows a script as PowerShell would. Programs that are no cmdlets are read as in bash. */
function runPowerShell(shell: Shell, text: string): void {
  shell.budget.spend(1, text.length);
  const parser = new Parser(text, shell.budget);
  const script = parser.script();
  if (parser.isInDoubt) noteUnknown({ program: 'text that does not parse', shell });
  new Walk(shell, new Map()).script(script);
}

class Walk {
  private readonly shell: Shell;
  private readonly variables: Map<string, Value>;

  constructor(shell: Shell, variables: Map<string, Value>) {
    this.shell = shell;
    this.variables = variables;
  }

  script(statements: Statement[]): Value {
    const values: Value[] = [];
    let succeeds: boolean | undefined;
    for (const statement of statements) {
      const isFallback = statement.after === '||';
      if (statement.after && succeeds === isFallback) continue;
      if (isFallback) values.push(this.block([{ ...statement, after: undefined }]));
      const result = isFallback ? {} : this.statement(statement);
      if (result.value) values.push(result.value);
      succeeds = result.succeeds;
    }
    return { items: values.flatMap(({ items }) => items), sources: madeFrom(values).sources };
  }

  /**
   * A script block may run any number of times, so its steps are noted and its effect is also
   * marked as unknown.
   */
  private block(script: Statement[]): Value {
    const { shell } = this;
    const before = shell.findings.steps.length;
    let value = madeFrom([]);
    perhaps(shell, (branch) => {
      value = madeFrom([new Walk(branch, this.variables).script(script)]);
    });
    if (shell.findings.steps.length > before) noteUnknown({ program: 'a script block', shell });
    return value;
  }

  private statement({ assigns, pipeline, isBackground }: Statement): Result {
    const { findings } = this.shell;
    const before = countFindings(findings);
    let result: Result = {};
    for (const command of pipeline) result = this.command(command, result.value ?? madeFrom([]));
    if (isBackground && countFindings(findings) > before) findings.runsInBackground = true;
    if (!assigns) return result;

    const name = keyOf(assigns.name);
    const { items, sources } = result.value ?? madeFrom([]);
    const isCertain = assigns.isWhole && !this.shell.mayBeSkipped;
    const value = isCertain
      ? { items, sources }
      : madeFrom([this.variable(name), { items, sources }]);
    this.variables.set(name, value);
    if (name.startsWith('env:git_')) {
      this.shell.variables.set(name.slice('env:'.length).toUpperCase(), value.items.join(' '));
    }
    return {};
  }

  private command(command: Command, input: Value): Result {
    const { shell } = this;
    const [first] = command.words[0]?.[0] ?? [];
    const isProgram = first?.type === 'bare' && !/^([-+![\d]|@\w)/.test(first.text);
    const isCall = command.isInvoked || isProgram;
    const result = isCall
      ? this.call(command.words, input)
      : { value: this.expression(command.words) };
    const written = { ...(result.value ?? madeFrom([])) };
    // In `(Get-Content a) > a`, the file is emptied before the expression is worked out.
    written.isStreamed ||= !isCall && command.words.flat(2).some(({ type }) => type === 'group');
    for (const { isAppend, target } of command.redirects) {
      const origin = { program: isAppend ? '>>' : '>', shell };
      const paths = this.word(target).items.flatMap((typed) => filesMatching(origin, typed));
      for (const path of paths) write(origin, path, written, isAppend);
    }
    return result;
  }

  private expression(words: Word[]): Value {
    const values = words.map((word) => this.word(word));
    const starts = words.flat().map(([first]) => first);
    if (starts.some((part) => part?.type === 'bare' && !EXPRESSION_WORD.test(part.text))) {
      noteUnknown({ program: 'an expression', shell: this.shell });
    }
    const isPlain = values.length === 1 && starts.every((part) => part?.type !== 'bare');
    return (isPlain && values[0]) || madeFrom(values);
  }

  private call(words: Word[], input: Value): Result {
    const { shell } = this;
    const [first, ...args] = words.map((word) => this.argument(word));
    const typed = first?.items[0] ?? UNRESOLVED;
    const name = typed.toLowerCase();
    const passedOn = { value: { ...madeFrom([input, ...args]), isStreamed: input.isStreamed } };
    if (isReader(name, args)) return passedOn;

    const cmdlet = cmdletNamed(name);
    const bound = cmdlet && bind(args, cmdlet.positions, cmdlet.syntax);
    if (cmdlet && bound) {
      const [program = ''] = cmdlet.names.split(' ');
      if (bound.has('whatif')) return {};
      return cmdlet.run({ program, shell, runner, bound, input }) ?? {};
    }
    // An alias with options that fit no cmdlet, as in `rm -rf`, may have reached the Unix program.
    if (cmdlet || name === 'set') noteUnknown({ program: typed, shell });
    return this.program(name, args.flatMap(nativeWords), input) ?? passedOn;
  }

  /** Gives a result where its output is made from files. */
  private program(name: string, args: string[], input: Value): Result | undefined {
    const { shell } = this;
    const scriptAt = args.findIndex((arg) => /^-c(ommand)?$/i.test(arg)) + 1;
    if (/^(pwsh|powershell)(\.exe)?$/.test(name) && scriptAt > 0) {
      runPowerShell(fork(shell), args.slice(scriptAt).join(' '));
    }
    if (/^start(-process|-(thread)?job)?$/.test(name)) shell.findings.runsInBackground = true;
    const program = name.replaceAll('\\', '/').replace(/^.*\/(git\.exe)$|^(pair)\.cmd$/, '$1$2');
    const argv = args.map((arg) => arg.replaceAll('\\', '/'));
    const { output } = runProgram(shell, [program, ...argv], runner);
    if (typeof output !== 'object') return undefined;
    const read = sourcesOf(output)
      .filter(isResolved)
      .map((path) => resolve(path));
    return { value: { ...madeFrom([input, { items: [], sources: read }]), isStreamed: true } };
  }

  private argument(word: Word): Argument {
    const [[first, ...parts] = [], ...others] = word;
    const [, parameter, colon, text = ''] =
      (first?.type === 'bare' && /^-([a-z]\w*)(?:(:)(.*)|$)/i.exec(first.text)) || [];
    if (parameter === undefined || (!colon && parts.length + others.length > 0)) {
      return this.word(word);
    }
    const attached: Part[] = text === '' ? parts : [{ type: 'bare', text }, ...parts];
    return { ...this.word(attached.length > 0 ? [attached, ...others] : []), parameter };
  }

  private word(word: Word): Value {
    const values = word.map((parts) => this.item(parts));
    const items = values.flatMap((value) => value.items);
    this.shell.budget.spend(items.length, items.join('').length);
    return { items, sources: madeFrom(values).sources };
  }

  private item(parts: Part[]): Value {
    const values = parts.map((part, index) => this.part(part, parts[index - 1]));
    const [first, second] = parts;
    const isSplat = first?.type === 'bare' && first.text.startsWith('@');
    // Only a bare word, or a variable as in `$folder\a`, goes on as text after its first part.
    const isText =
      first?.type === 'bare' ||
      (first?.type === 'quoted' && parts.every(({ type }) => type !== 'bare')) ||
      (first?.type === 'variable' && second?.type === 'bare' && !/^[.[:]/.test(second.text));
    if (values.length === 1 && values[0] && !isSplat) return values[0];
    if (!isText || isSplat) return madeFrom(values);
    return { ...madeFrom(values), items: [values.map(({ items }) => items.join(' ')).join('')] };
  }

  private part(part: Part, previous: Part | undefined): Value {
    if ('text' in part) return known(part.text);
    if (part.type === 'variable') return this.variable(keyOf(part.name));
    if (part.type === 'block') return this.block(part.script);
    const before = previous?.type === 'bare' ? previous.text : '';
    if (/(\.|::)\w+$/.test(before) && !HARMLESS_METHOD.test(before)) {
      noteUnknown({ program: 'a .NET method', shell: this.shell });
    }
    return this.script(part.script);
  }

  private variable(name: string): Value {
    const { cwd, variables } = this.shell;
    if (name === 'null') return { items: [], sources: [] };
    if (name === 'true' || name === 'false') return known(name === 'true' ? 'True' : 'False');
    if (name === 'pwd') return known(cwd);
    if (/^(home|env:userprofile)$/.test(name)) return known(variables.get('HOME') ?? UNRESOLVED);
    return this.variables.get(name) ?? madeFrom([]);
  }
}

/** What a program that is no cmdlet is given. */
function nativeWords({ parameter, items }: Argument): string[] {
  if (parameter === undefined) return items;
  return [items.length > 0 ? `-${parameter}:${items.join(',')}` : `-${parameter}`];
}

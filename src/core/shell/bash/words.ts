import {
  forEachChild,
  type HereDoc,
  type ParameterExpansionPart,
  type ParsedScript,
  parse,
  type SyntaxNode,
  type Word,
  type WordPart,
} from 'unbash';
import { expandGlob } from '../model/globs';
import { SHELL_LIMITS } from '../model/limits';
import { isResolved, UNRESOLVED } from '../model/reading';
import { OverLimit, type Shell, type Stream, streamText } from '../model/shell';
import { escapeWildcards, hasWildcard, unescapeWildcards, wildcard } from '../model/wildcard';
import { alternativesOf, itemsOf } from './expansions';

/** Reads a substituted script in a subshell, and gives what it prints. */
export type Substitute = (shell: Shell, script: ParsedScript) => Stream | undefined;

/** Turns words into the text that a program would be given. */
export class Expander {
  private readonly shell: Shell;
  private readonly substitute: Substitute;

  constructor(shell: Shell, substitute: Substitute) {
    this.shell = shell;
    this.substitute = substitute;
  }

  /** The arguments that a word becomes, after braces, splitting and globs. */
  fields(word: Word, depth = 0): string[] {
    this.shell.budget.spend(1, word.text.length);
    const { parts } = word;
    if (!parts) return [this.text(word)];
    if (/^"\$(@|\{@\})"$/.test(word.text)) return this.shell.parameters ?? [UNRESOLVED];
    const array = /^"\$\{(\w+)\[@\]\}"$/.exec(word.text)?.[1];
    if (array) return this.items(array);
    const braces = parts.findIndex((part) => part.type === 'BraceExpansion');
    if (braces >= 0) return this.expandBraces(parts, braces, depth);

    return this.patterns(word, parts).flatMap((pattern) =>
      hasWildcard(pattern) ? expandGlob(this.shell, pattern) : [unescapeWildcards(pattern)],
    );
  }

  /** A word that is neither split nor matched against files, such as the value of a variable. */
  text(word: Word): string {
    const text = word.parts ? this.joined(word.parts) : word.value;
    return word.text.startsWith('~') ? this.withHome(text, (home) => home) : text;
  }

  hereDocument({ body, delimiter, operator }: HereDoc): string {
    let text = body.text;
    if (body.parts) text = this.joined(body.parts);
    else if (!delimiter?.quoted) text = text.replace(/\\(?:\n|([$`\\]))/g, '$1');
    return operator === '<<-' ? text.replace(/^\t+/gm, '') : text;
  }

  /** Reads the commands substituted anywhere in a node whose own value does not matter. */
  skim(node: SyntaxNode): void {
    if (/^(Command|ArithmeticCommand)Expansion$|^ProcessSubstitution$/.test(node.type))
      this.payForParsing(node);
    if (node.type === 'Script') this.substitute(this.shell, node);
    else forEachChild(node, (child) => this.skim(child));
  }

  /** A substitution is parsed when it is reached, so nested text is gone over once for each level. */
  private payForParsing({ pos, end }: SyntaxNode): void {
    this.shell.budget.spend((end - pos) / 20);
  }

  private expandBraces(parts: readonly WordPart[], at: number, depth: number): string[] {
    if (depth > SHELL_LIMITS.nesting) throw new OverLimit();
    const texts = parts.map((part) => part.text);
    const alternatives = alternativesOf(texts[at] ?? '');
    if (!alternatives) return [UNRESOLVED];
    return alternatives.flatMap((alternative) => {
      this.shell.budget.spend(5);
      const command = parse(`: ${texts.with(at, alternative).join('')}`).commands[0]?.command;
      if (command?.type !== 'Command') return [UNRESOLVED];
      return command.args.flatMap((arg) =>
        arg.type === 'Word' ? this.fields(arg, depth + 1) : [UNRESOLVED],
      );
    });
  }

  /** One pattern for each field, in which whatever was quoted is escaped. */
  private patterns(word: Word, parts: readonly WordPart[]): string[] {
    const patterns: (string | undefined)[] = [undefined];
    const append = (text: string) => patterns.push((patterns.pop() ?? '') + text);
    for (const part of parts) {
      const value = this.valueOf(part);
      if (part.type === 'Glob') append(value);
      else if (!part.type.endsWith('Expansion')) append(escapeWildcards(value));
      else {
        const [first, ...others] = value.replaceAll('\\', '\\\\').split(/[ \t\n]+/);
        this.shell.budget.spend(others.length);
        if (first) append(first);
        for (const other of others) patterns.push(other || undefined);
      }
    }
    if (word.text.startsWith('~')) patterns[0] = this.withHome(patterns[0] ?? '', escapeWildcards);
    return patterns.filter((pattern) => pattern !== undefined);
  }

  private withHome(text: string, quote: (home: string) => string): string {
    return text.replace(/^~[^/]*/, (tilde) =>
      tilde === '~' ? quote(this.variable('HOME')) : UNRESOLVED,
    );
  }

  private joined(parts: readonly WordPart[]): string {
    return parts.map((part) => this.valueOf(part)).join('');
  }

  private valueOf(part: WordPart): string {
    const value = this.evaluate(part);
    this.shell.budget.spend(0, value.length);
    return value;
  }

  private evaluate(part: WordPart): string {
    switch (part.type) {
      case 'Literal':
      case 'Glob':
      case 'SingleQuoted':
      case 'AnsiCQuoted':
        return part.value;
      case 'DoubleQuoted':
      case 'LocaleString':
        return this.joined(part.parts);
      case 'SimpleExpansion':
        return this.variable(part.text.slice(1));
      case 'ParameterExpansion':
        return this.parameter(part);
      case 'CommandExpansion':
        this.payForParsing(part);
        if (!part.script) throw new OverLimit();
        return withoutLastNewlines(streamText(this.substitute(this.shell, part.script)));
      default:
        this.skim(part);
        return UNRESOLVED;
    }
  }

  private items(name: string): string[] {
    const items = itemsOf(this.shell.variables.get(name)) ?? [UNRESOLVED];
    this.shell.budget.spend(items.length);
    return items;
  }

  variable(name: string): string {
    const { cwd, parameters, variables } = this.shell;
    if (name === 'PWD') return cwd;
    if (parameters && /^[1-9]\d*$/.test(name)) return parameters[Number(name) - 1] ?? '';
    if (parameters && (name === '@' || name === '*')) return parameters.join(' ');
    const value = variables.get(name) ?? UNRESOLVED;
    return itemsOf(value) ? UNRESOLVED : value;
  }

  private parameter(part: ParameterExpansionPart): string {
    const { operation } = part;
    const value = part.prefix || part.index ? UNRESOLVED : this.variable(part.parameter);
    if (isResolved(value)) {
      if (!operation || (operation.type === 'Default' && value && !/\+/.test(operation.operator))) {
        return value;
      }
      if (operation.type === 'Remove') {
        const { operand, operator } = operation;
        const [pattern = ''] = operand.parts
          ? this.patterns(operand, operand.parts)
          : [operand.text];
        this.shell.budget.spend(0, (value.length ** 2 * pattern.length) / 4);
        return trimmed(value, operator, pattern);
      }
    }
    this.skim(part);
    return UNRESOLVED;
  }
}

function withoutLastNewlines(text: string): string {
  let end = text.length;
  while (text[end - 1] === '\n') end--;
  return text.slice(0, end);
}

/** The value without the start (`#`) or the end (`%`) that matches. Doubled, the longest one. */
function trimmed(value: string, operator: string, pattern: string): string {
  if (!isResolved(pattern) || value.length > SHELL_LIMITS.patternLength) return UNRESOLVED;
  const isMatch = wildcard(pattern);
  const cuts = Array.from({ length: value.length + 1 }, (_, index) => index);
  if (operator === '##' || operator === '%') cuts.reverse();
  return operator.startsWith('#')
    ? value.slice(cuts.find((cut) => isMatch(value.slice(0, cut))))
    : value.slice(
        0,
        cuts.find((cut) => isMatch(value.slice(cut))),
      );
}

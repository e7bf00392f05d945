import type { Rewriter } from '../model/reading';
import { posixRegExp } from '../model/regexp';

// The part of sed's language in which agents edit: addresses, blocks, and the commands s, d, p, a,
// i and c. Any other script has a result that cannot be told.

interface Line {
  text: string;
  number: number;
  isLast: boolean;
  isDeleted?: boolean;
  printed: string[];
  appended: string[];
}

type Address = number | '$' | RegExp;
type Command = (line: Line) => void;

class NotUnderstood extends Error {}

function fail(): never {
  throw new NotUnderstood();
}

export function sedRewriter(
  script: string,
  options: { isExtended: boolean; isQuiet: boolean },
): Rewriter {
  return (text) => {
    let run: Command;
    try {
      // Ranges keep state, so each text gets commands of its own.
      run = new Script(script, options.isExtended).commands();
    } catch (error) {
      if (error instanceof NotUnderstood) return undefined;
      throw error;
    }
    const lines = text === '' ? [] : text.replace(/\n$/, '').split('\n');
    return lines
      .map((each, at) => {
        const isLast = at === lines.length - 1;
        const line: Line = { text: each, number: at + 1, isLast, printed: [], appended: [] };
        run(line);
        const own = line.isDeleted || options.isQuiet ? [] : [line.text];
        const output = [...line.printed, ...own, ...line.appended]
          .map((part) => `${part}\n`)
          .join('');
        const lacksNewline = isLast && !text.endsWith('\n') && line.appended.length === 0;
        return lacksNewline ? output.slice(0, -1) : output;
      })
      .join('');
  };
}

class Script {
  private rest: string;
  private readonly isExtended: boolean;
  private lastPattern = '';

  constructor(text: string, isExtended: boolean) {
    this.rest = text;
    this.isExtended = isExtended;
  }

  commands(isInBlock = false): Command {
    const commands: Command[] = [];
    for (;;) {
      this.take(/^[\s;]*/);
      if (isInBlock ? this.take(/^\}/) : this.rest === '') break;
      commands.push(this.command());
    }
    return (line) => {
      for (const command of commands) if (!line.isDeleted) command(line);
    };
  }

  private take(pattern: RegExp): string | undefined {
    const [found] = pattern.exec(this.rest) ?? [];
    this.rest = this.rest.slice(found?.length ?? 0);
    return found;
  }

  private command(): Command {
    const first = this.address();
    const last = this.take(/^\s*,\s*/) ? (this.address() ?? fail()) : undefined;
    const isNegated = this.take(/^\s*!/) !== undefined;
    const range = new Range(first, last);
    const act = this.action(this.take(/^\s*\S/)?.trim() ?? fail(), range);
    return (line) => {
      if (range.holds(line) !== isNegated) act(line);
    };
  }

  private address(): Address | undefined {
    const number = this.take(/^\d+/);
    if (number) return Number(number);
    if (this.take(/^\$/)) return '$';
    const delimiter = this.take(/^(\/|\\.)/)?.at(-1);
    return delimiter ? this.pattern(this.upTo(delimiter), this.take(/^I/) ? 'i' : '') : undefined;
  }

  private action(name: string, range: Range): Command {
    if (name === '{') return this.commands(true);
    if (name === 's') return this.substitution();
    if (name === 'p') return (line) => line.printed.push(line.text);
    if (name === 'd') return (line) => Object.assign(line, { isDeleted: true });
    if (!'aic'.includes(name)) fail();

    this.take(/^[ \t]*(\\\n|\\(?![nt]))?/);
    const text = withEscapes(this.take(/^(\\[\s\S]|[^\\\n])+/) ?? fail());
    if (name === 'a') return (line) => line.appended.push(text);
    return (line) => {
      if (name === 'i' || !range.isOpen) line.printed.push(text);
      line.isDeleted = name === 'c';
    };
  }

  private substitution(): Command {
    const delimiter = this.take(/^[^\n\\]/) ?? fail();
    const [source, template] = [this.upTo(delimiter), this.upTo(delimiter)];
    const flags = this.take(/^[gpiI\d]*(?=\s*([;}\n]|$))/) ?? fail();
    if (/\\[ULulEx]/.test(template.replaceAll('\\\\', ''))) fail();
    const pattern = this.pattern(source, /i/i.test(flags) ? 'gi' : 'g');
    const nth = Number(/\d+/.exec(flags)?.[0] ?? 1);
    const filled = (groups: unknown[]) =>
      template.replace(/&|\\[\s\S]/g, (mark) =>
        /^(&|\\\d)$/.test(mark) ? String(groups[Number(mark.slice(1))] ?? '') : withEscapes(mark),
      );

    return (line) => {
      let count = 0;
      let end = -1;
      line.text = line.text.replace(pattern, (...found: unknown[]) => {
        const [text, at] = [String(found[0]), Number(found.at(-2))];
        // Unlike JavaScript, sed finds no empty match right after another match.
        if (text === '' && at === end) return text;
        end = at + text.length;
        count++;
        return count === nth || (count > nth && flags.includes('g'))
          ? filled(found.slice(0, -2))
          : text;
      });
      if (count >= nth && flags.includes('p')) line.printed.push(line.text);
    };
  }

  private upTo(delimiter: string): string {
    let text = '';
    for (;;) {
      const next = this.take(/^\\?[\s\S]/) ?? fail();
      if (next === delimiter) return text;
      // In a basic expression, the backslash would make such a delimiter an operator.
      text += next === `\\${delimiter}` && !this.isExtended && delimiter === '|' ? delimiter : next;
    }
  }

  private pattern(source: string, flags: string): RegExp {
    this.lastPattern = source || this.lastPattern || fail();
    return posixRegExp(this.lastPattern, this.isExtended, flags) ?? fail();
  }
}

/** The lines that one or two addresses select. It must be asked about each line in turn. */
class Range {
  isOpen: boolean;
  private hasStarted = false;
  private readonly first?: Address;
  private readonly last?: Address;

  constructor(first?: Address, last?: Address) {
    this.first = first;
    this.last = last;
    this.isOpen = first === 0;
  }

  holds(line: Line): boolean {
    const { first, last, isOpen } = this;
    if (first === undefined) return true;
    if (last === undefined) return isAt(first, line);
    // Inside a block, the range may never be asked about its first line.
    const starts =
      typeof first === 'number' ? !this.hasStarted && line.number >= first : isAt(first, line);
    if (!isOpen && !starts) return false;
    this.hasStarted = true;
    if (typeof last === 'number') {
      this.isOpen = line.number < last;
      return !isOpen || line.number <= last;
    }
    this.isOpen = !((isOpen || last === '$') && isAt(last, line));
    return true;
  }
}

function isAt(address: Address, { number, isLast, text }: Line): boolean {
  if (typeof address === 'number') return address === number;
  return address === '$' ? isLast : address.test(text);
}

const ESCAPES: Record<string, string> = { n: '\n', t: '\t', r: '\r' };

export function withEscapes(text: string): string {
  return text.replace(/\\([\s\S])/g, (_, letter: string) => ESCAPES[letter] ?? letter);
}

import { SHELL_LIMITS } from '../model/limits';
import { type Budget, OverLimit } from '../model/shell';

// The part of PowerShell's grammar that finds every command in a script. An expression is not
// parsed: it is left as a row of words, with the commands in its brackets.

export type Part =
  | { type: 'bare' | 'quoted'; text: string }
  | { type: 'variable'; name: string }
  /** `(…)`, `$(…)` or `@(…)`, and `{…}`. */
  | { type: 'group' | 'block'; script: Statement[] };

/** The items of a list such as `a, b`. Most words have one. */
export type Word = Part[][];

export interface Command {
  /** It follows `&`, so that a quoted first word names a program. */
  isInvoked: boolean;
  words: Word[];
  redirects: { isAppend: boolean; target: Word }[];
}

export interface Statement {
  /** What joins it to the one before. */
  after?: '&&' | '||';
  /** The variable that gets its output. */
  assigns?: { name: string; isWhole: boolean };
  pipeline: Command[];
  isBackground: boolean;
}

const KEYWORD =
  /(if|elseif|else|foreach(?=\s*\()|for|while|do|until|try|catch|finally)(?=[\s({])/iy;
const BLANK = /[ \t]+|`\r?\n|<#[\s\S]*?(#>|$)|#.*/y;
/** A variable with its type, a key of a table, or a static property; then any member; then `=`. */
const ASSIGNMENT =
  /(?:\[[\w.[\]]{1,80}\])?(?:\$([\w:]{1,80})|\w{1,80}|(?=::))([.[:][^\s=(){};|&"$]{0,80})?(?: *([-+*/]?)=|(?<=\$\w+) +(in)\s)/iy;
const VARIABLE = /\$(?:((?:\w+:)?[\p{L}\p{N}_]+|[?$^])|\{([\w:]+)\})/uy;
const HERE_STRING = /@(['"])[ \t]*\r?(?=\n)/y;
const WORD_END = /[\s;|&,){}]|`\r?\n|$/y;
/** Typographic quotes and dashes count as plain ones, and `--%` ends all parsing. */
const UNREAD_BARE = /[<>\u2013-\u2015\u2018-\u201e]|^--%|\$\{/;
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t' };

export class Parser {
  /** Something in the text may mean more than the tree says. */
  isInDoubt = false;
  private readonly text: string;
  private readonly budget: Budget;
  private at = 0;
  private depth = 0;

  constructor(text: string, budget: Budget) {
    this.text = text;
    this.budget = budget;
  }

  script(closer?: string): Statement[] {
    if (++this.depth > SHELL_LIMITS.nesting) throw new OverLimit();
    const statements: Statement[] = [];
    for (;;) {
      while (this.take(BLANK) || this.take(/[\s;]+|return(?=\s)/iy));
      const closing = this.take(/[)}]|$/y)?.[0];
      if (closing === undefined) statements.push(this.statement());
      else this.isInDoubt ||= closing !== (closer ?? '');
      if (closing === '' || (closing && closer)) break;
    }
    this.depth--;
    return statements;
  }

  private statement(): Statement {
    const after = this.take(/&&|\|\|/y)?.[0] as Statement['after'];
    this.skipLines();
    const assignment = this.take(ASSIGNMENT);
    const [, name = '', member, operator, loop] = assignment ?? [];
    const pipeline: Command[] = [];
    do {
      this.skipLines();
      pipeline.push(this.command());
    } while (this.take(/\s*\|(?!\|)/y));
    return {
      after,
      assigns: assignment && { name, isWhole: !(member || operator || loop) },
      pipeline,
      isBackground: this.take(/&(?!&)/y) !== undefined,
    };
  }

  private command(): Command {
    const isInvoked = this.take(/&(?!&)/y) !== undefined;
    const command: Command = { isInvoked, words: [], redirects: [] };
    const keyword = this.take(KEYWORD)?.[0];
    if (keyword) command.words.push([[{ type: 'bare', text: keyword }]]);
    for (;;) {
      while (this.take(BLANK) || this.take(/[\d*]>&\d|[^\S\r\n]+/y));
      if (this.sees(/[\r\n;|&)}]|$/y)) return command;
      const redirect = this.take(/[\d*]?>(>?)[ \t]*/y);
      // The next statement needs no separator after `if (…) {…}`.
      const endsCommand = keyword && this.sees(/\{/y);
      if (redirect) command.redirects.push({ isAppend: redirect[1] === '>', target: this.word() });
      else command.words.push(this.word());
      if (endsCommand) return command;
    }
  }

  private word(): Word {
    const items = [this.item()];
    while (this.take(/[ \t]*,/y)) {
      this.skipLines();
      items.push(this.item());
    }
    return items;
  }

  private item(): Part[] {
    this.budget.spend(1);
    if (this.take(/@?\{/y)) return [{ type: 'block', script: this.script('}') }];
    const parts: Part[] = [];
    while (!this.sees(WORD_END)) {
      // `"a">b` is a redirection, but `a>b` is one word.
      if (parts[0] && parts[0].type !== 'bare' && this.sees(/>/y)) break;
      for (const part of this.nextParts()) parts.push(part);
    }
    return parts;
  }

  private nextParts(): Part[] {
    this.budget.spend(0.1);
    const hereQuote = this.take(HERE_STRING)?.[1];
    if (hereQuote === "'") return [{ type: 'quoted', text: this.upTo("\n'@").slice(1) }];
    if (hereQuote) return this.expandable(/\n"@/y);
    if (this.take(/"/y)) return this.expandable(/"(?!")/y);
    if (this.take(/'/y)) {
      let text = this.upTo("'");
      while (this.take(/'/y)) text += `'${this.upTo("'")}`;
      this.isInDoubt ||= /[\u2018-\u201b]/.test(text);
      return [{ type: 'quoted', text }];
    }
    if (this.take(/@?\(/y)) return [{ type: 'group', script: this.script(')') }];
    const expansion = this.expansion();
    if (expansion) return [expansion];
    const text = this.take(/[\s\S][^\s;|&,(){}'"`$@]*/y)?.[0] ?? '';
    this.isInDoubt ||= UNREAD_BARE.test(text + (this.sees(/\{/y) ? '{' : ''));
    return [{ type: 'bare', text }];
  }

  /** The inside of double quotes. */
  private expandable(closer: RegExp): Part[] {
    const parts: Part[] = [{ type: 'quoted', text: '' }];
    while (!this.take(closer)) {
      this.budget.spend(0.1);
      const part = this.expansion() ?? this.quotedText();
      if (!part) break;
      parts.push(part);
    }
    // The empty part at the end tells `"$a".b` from `"$a.b"`.
    return [...parts, { type: 'quoted', text: '' }];
  }

  private quotedText(): Part | undefined {
    const text = this.take(/""(?!@)|[\s\S][^"`$\n]*/y)?.[0];
    this.isInDoubt ||= text === undefined || /[\u201c-\u201e]|^\$\{/.test(text);
    return text === undefined ? undefined : { type: 'quoted', text: text === '""' ? '"' : text };
  }

  private expansion(): Part | undefined {
    if (this.take(/\$\(/y)) return { type: 'group', script: this.script(')') };
    const escaped = this.take(/`([\s\S])/y)?.[1];
    if (escaped) return { type: 'quoted', text: ESCAPES[escaped] ?? escaped };
    const variable = this.take(VARIABLE);
    return variable && { type: 'variable', name: variable[1] ?? variable[2] ?? '' };
  }

  private upTo(closer: string): string {
    const start = this.at;
    const end = this.text.indexOf(closer, start);
    this.isInDoubt ||= end < 0;
    this.at = end < 0 ? this.text.length : end + closer.length;
    return this.text.slice(start, end < 0 ? undefined : end);
  }

  private skipLines(): void {
    while (this.take(BLANK) || this.take(/\s+/y));
  }

  private sees(pattern: RegExp): boolean {
    pattern.lastIndex = this.at;
    return pattern.test(this.text);
  }

  private take(pattern: RegExp): RegExpExecArray | undefined {
    pattern.lastIndex = this.at;
    const match = pattern.exec(this.text) ?? undefined;
    if (match) this.at = pattern.lastIndex;
    return match;
  }
}

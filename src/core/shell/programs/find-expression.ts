import type { Dirent } from 'node:fs';
import { posix } from 'node:path';
import { listFolder, statsOf } from '../model/disk';
import { isResolved } from '../model/reading';
import { wildcard } from '../model/wildcard';

export interface Found {
  /** As find would print it. */
  path: string;
  absolute: string;
  type: Pick<Dirent, 'isFile' | 'isDirectory' | 'isSymbolicLink'>;
  isPruned: boolean;
}

export interface FindAction {
  kind: 'print' | 'delete' | 'exec' | 'execdir';
  argv: string[];
  isBatch: boolean;
  /** What has reached this action so far. */
  paths: string[];
}

type Test = (found: Found) => boolean;

export interface Search {
  roots: string[];
  /** Adds what it is given to the paths of each action that it reaches. */
  test: Test;
  actions: FindAction[];
  minDepth: number;
  maxDepth: number;
  /** Whether every test was understood. */
  isExact: boolean;
}

const TYPE_TESTS: Record<string, Test> = {
  f: ({ type }) => type.isFile(),
  d: ({ type }) => type.isDirectory(),
  l: ({ type }) => type.isSymbolicLink(),
};

const always: Test = () => true;

export function readFind(args: string[]): Search {
  return new Expression(args);
}

class Expression implements Search {
  roots: string[] = [];
  test: Test;
  actions: FindAction[] = [];
  minDepth = 0;
  maxDepth = Number.POSITIVE_INFINITY;
  isExact: boolean;
  /** Reversed, so that the next word is the last. */
  private readonly words: string[];

  constructor(args: string[]) {
    this.words = args.toReversed();
    this.isExact = args.every(isResolved);
    while (/^[^-(!]/.test(this.words.at(-1) ?? '')) this.roots.push(this.next());
    if (this.roots.length === 0) this.roots.push('.');
    const test = this.alternatives();
    while (this.take(')')) {
      this.isExact = false;
      this.alternatives();
    }
    const print = this.actions.length === 0 ? this.action('print') : always;
    this.test = (found) => test(found) && print(found);
  }

  private next(): string {
    return this.words.pop() ?? '';
  }

  private take(...wanted: string[]): boolean {
    return wanted.includes(this.words.at(-1) ?? '') && this.next() !== '';
  }

  private alternatives(): Test {
    const tests = [this.conjunction()];
    while (this.take('-o', '-or')) tests.push(this.conjunction());
    return (found) => tests.some((test) => test(found));
  }

  private conjunction(): Test {
    const tests: Test[] = [];
    while (!['-o', '-or', ')'].includes(this.words.at(-1) ?? ')')) {
      // Whether a command succeeds, and so whether what follows it is reached, is not known.
      if (this.actions.at(-1)?.argv.length && tests.length > 0) this.isExact = false;
      if (!this.take('-a', '-and')) tests.push(this.primary());
    }
    return (found) => tests.every((test) => test(found));
  }

  private primary(): Test {
    const word = this.next();
    switch (word) {
      case '!':
      case '-not': {
        const test = this.primary();
        return (found) => !test(found);
      }
      case '(': {
        const test = this.alternatives();
        this.take(')');
        return test;
      }
      case '-name':
      case '-iname':
        return this.matching(word, ({ path }) => posix.basename(path));
      case '-path':
      case '-ipath':
      case '-wholename':
        return this.matching(word, ({ path }) => path);
      case '-type':
        return TYPE_TESTS[this.next().slice(-2)] ?? this.notUnderstood();
      case '-empty':
        return ({ type, absolute }) =>
          type.isDirectory() ? listFolder(absolute).length === 0 : statsOf(absolute)?.size === 0;
      case '-prune':
        return (found) => {
          found.isPruned = true;
          return true;
        };
      case '-mindepth':
        this.minDepth = Number(this.next());
        return always;
      case '-maxdepth':
        this.maxDepth = Number(this.next());
        return always;
      case '-depth':
      case '-xdev':
        return always;
      case '-print':
      case '-print0':
        return this.action('print');
      case '-delete':
        return this.action('delete');
      case '-exec':
        return this.command('exec');
      case '-execdir':
        return this.command('execdir');
      default:
        return this.notUnderstood();
    }
  }

  private notUnderstood(): Test {
    this.isExact = false;
    return always;
  }

  private matching(word: string, textOf: (found: Found) => string): Test {
    const fold = (text: string) => (word.startsWith('-i') ? text.toLowerCase() : text);
    const isMatch = wildcard(fold(this.next()));
    return (found) => isMatch(fold(textOf(found)));
  }

  private command(kind: FindAction['kind']): Test {
    const argv: string[] = [];
    while (this.words.length > 0 && !this.take(';')) {
      if (argv.at(-1) === '{}' && this.take('+')) return this.action(kind, argv, true);
      argv.push(this.next());
    }
    return this.action(kind, argv);
  }

  private action(kind: FindAction['kind'], argv: string[] = [], isBatch = false): Test {
    const paths: string[] = [];
    this.actions.push({ kind, argv, isBatch, paths });
    return (found) => paths.push(found.path) > 0;
  }
}

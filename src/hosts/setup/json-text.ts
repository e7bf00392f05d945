import { isDeepStrictEqual } from 'node:util';
import {
  findNodeAtLocation,
  type JSONPath,
  type Node,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { isObject, type JsonObject } from '../../core/base/json';

// jsonc-parser's own `modify` deletes the comments beside what it removes, and reformats the lines
// beside what it adds. These edits touch only their own characters, so they can be taken back.

const LENIENT = { allowTrailingComma: true, allowEmptyContent: true };

export function parseJson(text: string): JsonObject {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, LENIENT);
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split('\n').length;
    throw new Error(`line ${line} is not valid JSON (${printParseErrorCode(error.error)})`);
  }
  if (value === undefined || isObject(value)) return value ?? {};
  throw new Error('it does not hold a JSON object');
}

export function patchJson(text: string, wanted: JsonObject, newline: string): string {
  const gap = text === '' || text.endsWith('\n') ? '' : newline;
  const hasRoot = parseTree(text, [], LENIENT) !== undefined;
  const document = new JsonText(hasRoot ? text : `${text}${gap}{}${newline}`, newline);
  document.change([], parseJson(text), wanted);
  return document.text;
}

class JsonText {
  text: string;
  readonly #newline: string;
  readonly #indent: string;

  constructor(text: string, newline: string) {
    this.text = text;
    this.#newline = newline;
    this.#indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  }

  change(path: JSONPath, current: unknown, wanted: unknown): void {
    if (isDeepStrictEqual(current, wanted)) return;
    if (isObject(current) && isObject(wanted)) this.#changeObject(path, current, wanted);
    else if (Array.isArray(current) && Array.isArray(wanted))
      this.#changeList(path, current, wanted);
    else {
      const { offset, length } = this.#nodeAt(path);
      this.#splice(offset, offset + length, JSON.stringify(wanted));
    }
  }

  #changeObject(path: JSONPath, current: JsonObject, wanted: JsonObject): void {
    for (const key of new Set([...Object.keys(current), ...Object.keys(wanted)])) {
      if (!Object.hasOwn(wanted, key)) this.#remove(this.#nodeAt([...path, key]).parent as Node);
      else if (Object.hasOwn(current, key)) this.change([...path, key], current[key], wanted[key]);
      else this.#append(this.#nodeAt(path), `${JSON.stringify(key)}: `, wanted[key]);
    }
  }

  #changeList(path: JSONPath, current: unknown[], wanted: unknown[]): void {
    let kept = 0;
    for (const item of current) {
      if (isDeepStrictEqual(item, wanted[kept])) kept++;
      else this.#remove(this.#nodeAt([...path, kept]));
    }
    for (const item of wanted.slice(kept)) this.#append(this.#nodeAt(path), '', item);
  }

  #append(parent: Node, label: string, value: unknown): void {
    const close = parent.offset + parent.length - 1;
    const end = this.text.slice(0, close).trimEnd().length;
    const last = parent.children?.at(-1);
    const hasTrailingComma = last !== undefined && this.#commaAfter(last) !== undefined;
    const comma = hasTrailingComma ? ',' : '';
    const isOneLine = !this.text.slice(parent.offset, close).includes('\n');

    if (last && isOneLine) this.#splice(end, end, ` ${label}${JSON.stringify(value)}${comma}`);
    else {
      const outer = this.#newline + this.#indentAt(parent.offset);
      const inner = outer + this.#indent;
      const body = JSON.stringify(value, undefined, this.#indent).replaceAll('\n', inner);
      this.#splice(end, end, inner + label + body + comma + (isOneLine ? outer : ''));
    }
    if (last && !hasTrailingComma) this.#splice(endOf(last), endOf(last), ',');
  }

  #remove(node: Node): void {
    const parent = node.parent as Node;
    const siblings = parent.children ?? [];
    const previous = siblings[siblings.indexOf(node) - 1];
    const ownComma = this.#commaAfter(node);
    const earlierComma =
      ownComma === undefined && previous ? this.#commaAfter(previous) : undefined;
    const close = endOf(parent) - 1;
    if (ownComma !== undefined) this.#splice(ownComma, ownComma + 1, '');

    const spaceStart = this.text.slice(0, node.offset).trimEnd().length;
    const rest = this.text.slice(endOf(node));
    const isAlone =
      spaceStart === parent.offset + 1 && this.text.slice(endOf(node), close).trim() === '';
    // The line break before it may end a comment, and must stay unless another follows.
    const needsBreak =
      this.text.slice(spaceStart, node.offset).includes('\n') && !/^[ \t]*\r?\n/.test(rest);
    if (isAlone) this.#splice(spaceStart, close, '');
    else this.#splice(needsBreak ? node.offset : spaceStart, endOf(node), '');
    if (earlierComma !== undefined) this.#splice(earlierComma, earlierComma + 1, '');
  }

  #commaAfter(node: Node): number | undefined {
    const siblings = node.parent?.children ?? [];
    const next = siblings[siblings.indexOf(node) + 1]?.offset ?? endOf(node.parent as Node);
    const between = this.text.slice(endOf(node), next);
    const index = blankComments(between).indexOf(',');
    return index === -1 ? undefined : endOf(node) + index;
  }

  #indentAt(offset: number): string {
    const line = this.text.slice(this.text.lastIndexOf('\n', offset) + 1, offset);
    return /^[ \t]*/.exec(line)?.[0] ?? '';
  }

  #nodeAt(path: JSONPath): Node {
    const root = parseTree(this.text, [], LENIENT);
    const node = root && findNodeAtLocation(root, path);
    if (node) return node;
    throw new Error(`a key on the way to ${path.join('.')} is given twice`);
  }

  #splice(start: number, end: number, text: string): void {
    this.text = this.text.slice(0, start) + text + this.text.slice(end);
  }
}

/** For the text between two members, which holds no string. */
function blankComments(text: string): string {
  return text.replace(/\/\/.*|\/\*[\s\S]*?\*\//g, (comment) => ' '.repeat(comment.length));
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

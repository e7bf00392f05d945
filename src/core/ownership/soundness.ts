import type { Content, Form } from './sheet';
import { bareCode, depthGain, indentOf, isBlank, type Syntax } from './syntax';

type Check = (text: string, syntax: Syntax) => boolean;

const CHECKS: Partial<Record<Syntax, Check[]>> = {
  json: [parsesAsJson, bracketsBalance],
  code: [bracketsBalance],
  python: [bracketsBalance, blocksAreIndented],
};

/**
 * Whether `result` passes each check that all the `models` pass. The checks know no grammar, so
 * one that a model fails says nothing about this file.
 */
export function isAsSound(result: Content, models: Content[], { isWhole, syntax }: Form): boolean {
  const passes = (check: Check, { mode, lines }: Content) =>
    mode === undefined || check(lines.join(''), syntax);
  const checks = isWhole ? [] : (CHECKS[syntax] ?? []);
  return checks.every(
    (check) => passes(check, result) || !models.every((model) => passes(check, model)),
  );
}

function parsesAsJson(text: string): boolean {
  try {
    JSON.parse(text.replace(/^\xef\xbb\xbf/, ''));
    return true;
  } catch {
    return false;
  }
}

const CLOSERS: Record<string, string> = { '(': ')', '[': ']', '{': '}' };

function bracketsBalance(text: string, syntax: Syntax): boolean {
  const awaited: string[] = [];
  for (const bracket of bareCode(text, syntax).match(/[()[\]{}]/g) ?? []) {
    const closer = CLOSERS[bracket];
    if (closer) awaited.push(closer);
    else if (awaited.pop() !== bracket) return false;
  }
  return awaited.length === 0;
}

/** Python's rule: a block is deeper than its heading, and ends at a depth that was open before. */
function blocksAreIndented(text: string): boolean {
  const open = [0];
  let isAfterHeading = false;
  let depth = 0;
  for (const line of bareCode(text, 'python')
    .replace(/\\\r?\n/g, ' ')
    .split('\n')) {
    if (isBlank(line)) continue;
    if (depth === 0) {
      const { length } = indentOf(line);
      if (length > (open.at(-1) as number) !== isAfterHeading) return false;
      if (isAfterHeading) open.push(length);
      while (length < (open.at(-1) as number)) open.pop();
      if (length !== open.at(-1)) return false;
    }
    depth += depthGain(line);
    isAfterHeading = depth === 0 && line.trimEnd().endsWith(':');
  }
  return !isAfterHeading;
}

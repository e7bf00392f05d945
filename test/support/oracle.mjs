// What a file must hold when only some authors' changes are in it. Git does the merging, and
// nothing here comes from Pair, so that it can judge Pair.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { cleanEnvironment } from './scratch.mjs';

/** Each spot with two additions doubles the right answers. */
const MOST_ANSWERS = 256;
const CONFLICTS = [undefined, 'style', 'text'];

export const linesOf = (text = '') => text.match(/[^\n]*\n|[^\n]+/g) ?? [];
/** A number with dots is one word, or two changes of a version would merge into a third. */
export const tokensOf = (text) =>
  text.match(/[\p{L}\p{N}_]+(?:(?<=\d)\.\d+)*|[ \t]+|\r\n|./gsu) ?? [];

/**
 * The file with the changes of `authors` and no others. That is HEAD once they have committed, and
 * the working file once all the others have undone.
 *
 * `versions` are `{ author, text, path }` in the order of writing. The first is HEAD's and has no
 * author. `text` is undefined where there is no file, and `path` is needed only for renames.
 *
 * Gives `{ path, texts, conflict }`. Without a conflict, each of `texts` is right. With the conflict
 * 'style', they are right but for style. With 'text' nothing is right, and they show the conflict.
 * Changes to neighbouring lines are no conflict, though git makes them one.
 */
export function expectedFile(allVersions, authors) {
  const versions = sinceLastDiscard(allVersions);
  const chosen = new Set(authors);
  const changes = versions
    .slice(1)
    .map((to, at) => ({ from: versions[at], to, isChosen: chosen.has(to.author) }));
  const taken = changes.filter(({ isChosen }) => isChosen);
  if (changes.slice(0, taken.length).every(({ isChosen }) => isChosen)) {
    return applyAll(versions[taken.length], []);
  }

  // Git has two ways there: to cherry-pick the chosen changes, or to revert the others.
  const reverts = changes
    .filter(({ isChosen }) => !isChosen)
    .map(({ from, to }) => ({ from: to, to: from }))
    .reverse();
  const ways = [applyAll(versions[0], taken), applyAll(versions.at(-1), reverts)];
  return { path: ways[0].path, ...bestOf(ways) };
}

/** Deleting a file that HEAD never had discards the work in it, which nobody can then commit. */
function sinceLastDiscard(versions) {
  const isNew = versions[0].text === undefined;
  return isNew
    ? versions.slice(versions.findLastIndex(({ text }) => text === undefined))
    : versions;
}

/** Whether `text` is right by a result of `expectedFile`. */
export function isExpected({ texts, conflict }, text) {
  if (conflict === 'style') return texts.some((each) => withoutStyle(each) === withoutStyle(text));
  return conflict === undefined && texts.includes(text);
}

function withoutStyle(text) {
  return text
    ?.replace(/^(\s*)[*+] /gm, '$1- ')
    .replace(/[\s'"`;]/g, '')
    .replace(/,(?=[)\]}]|$)/g, '');
}

const worstOf = (conflicts) => CONFLICTS.findLast((each) => conflicts.includes(each));

function bestOf(merges) {
  const conflict = CONFLICTS.find((each) => merges.some((merge) => merge.conflict === each));
  const texts = merges.filter((merge) => merge.conflict === conflict).flatMap(({ texts }) => texts);
  return { texts: [...new Set(texts)].slice(0, MOST_ANSWERS), conflict };
}

function applyAll(start, changes) {
  let file = { path: start.path, texts: [start.text], conflict: undefined };
  for (const { from, to } of changes) {
    if (file.conflict === 'text') break;
    const { texts, conflict } = bestOf(file.texts.map((ours) => merge(from.text, ours, to.text)));
    file = {
      path: to.path === from.path ? file.path : to.path,
      texts,
      conflict: worstOf([file.conflict, conflict, renameConflict(from, file, to)]),
    };
  }
  return file;
}

/** One side renames a file that the other deletes, or gives another name. */
function renameConflict(base, ours, theirs) {
  const [weRename, theyRename] = [ours.path !== base.path, theirs.path !== base.path];
  const clashes =
    (weRename && theyRename && ours.path !== theirs.path) ||
    (weRename && theirs.text === undefined) ||
    (theyRename && ours.texts.includes(undefined));
  return clashes ? 'text' : undefined;
}

function merge(base, ours, theirs) {
  if (ours === base) return { texts: [theirs] };
  if (theirs === base || theirs === ours) return { texts: [ours] };
  const sides = { base, ours, theirs };
  if (Object.values(sides).includes(undefined)) return conflictOf(sides);
  return mergeBy(linesOf, sides, (lines) => twoAdditions(lines) ?? mergeWords(lines));
}

function mergeWords(sides) {
  const merged = mergeBy(tokensOf, sides, (words) => {
    // Words put before or after a peer's new lines belong to those lines.
    const isWithinLine = !words.base.includes('\n');
    const added = isWithinLine ? twoAdditions(words, tokensOf) : twoAdditions(words);
    return added ?? conflictOf(words);
  });
  const beside = sideBySide(sides);
  if (beside.length === 0) return merged;
  if (merged.conflict === 'text') return { texts: beside };
  // By words, git may align a new line with its similar neighbour, so whole lines are right too.
  return { ...merged, texts: [...beside, ...merged.texts] };
}

/** The merges in which one side changes only lines above some point, and the other only below. */
function sideBySide({ base, ours, theirs }) {
  const lines = linesOf(base);
  return [...lines.keys(), lines.length].flatMap((at) => {
    const [above, below] = [lines.slice(0, at).join(''), lines.slice(at).join('')];
    const joined = (upper, lower) => {
      const top = upper.slice(0, upper.length - below.length);
      const fits = upper.endsWith(below) && lower.startsWith(above) && /(^|\n)$/.test(top);
      return fits ? [top + lower.slice(above.length)] : [];
    };
    return [...joined(ours, theirs), ...joined(theirs, ours)];
  });
}

/**
 * Resolves two additions at one spot. Where the second was written beside the first, the base has
 * the first, one side lacks it, and the other side has both.
 */
function twoAdditions({ base, ours, theirs }, split = linesOf) {
  if (base === '') return { texts: [ours + theirs, theirs + ours] };
  if (ours !== '' && theirs !== '') return undefined;
  const both = split(ours + theirs);
  const { length } = split(base);
  const texts = both.flatMap((_, at) =>
    both.slice(at, at + length).join('') === base ? [both.toSpliced(at, length).join('')] : [],
  );
  return texts.length > 0 ? { texts } : undefined;
}

function conflictOf({ base, ours, theirs }) {
  const [plainBase, plainOurs, plainTheirs] = [base, ours, theirs].map(withoutStyle);
  if (plainOurs === plainBase) return { texts: [theirs], conflict: 'style' };
  if ([plainBase, plainOurs].includes(plainTheirs)) return { texts: [ours], conflict: 'style' };
  const [left, middle, right] = [ours, base, theirs].map((side) => side ?? '(no file)');
  return { texts: [`<<<<<<<${left}|||||||${middle}=======${right}>>>>>>>`], conflict: 'text' };
}

/** Merges the pieces that `split` gives, and hands each conflict's three sides to `resolve`. */
function mergeBy(split, sides, resolve) {
  const parts = [];
  const open = { base: '', ours: '', theirs: '' };
  let side;
  let clean = '';
  for (const line of mergeFile(split, sides)) {
    if (line.startsWith('"')) {
      if (side) open[side] += JSON.parse(line);
      else clean += JSON.parse(line);
      continue;
    }
    side = { '<': 'ours', '|': 'base', '=': 'theirs' }[line[0]];
    if (side) continue;
    parts.push({ texts: [clean] }, resolve({ ...open }));
    Object.assign(open, { base: '', ours: '', theirs: '' });
    clean = '';
  }
  parts.push({ texts: [clean] });

  const joined = (heads, { texts }) =>
    [...new Set(heads.flatMap((head) => texts.map((text) => head + text)))].slice(0, MOST_ANSWERS);
  return {
    texts: parts.reduce(joined, ['']),
    conflict: worstOf(parts.map(({ conflict }) => conflict)),
  };
}

/** Each piece is a line of JSON, so that none can be taken for a conflict marker. */
function mergeFile(split, sides) {
  const folder = mkdtempSync(join(tmpdir(), 'pair-oracle-'));
  try {
    for (const [name, text] of Object.entries(sides)) {
      const lines = split(text).map((piece) => `${JSON.stringify(piece)}\n`);
      writeFileSync(join(folder, name), lines.join(''));
    }
    const { status, stdout, stderr, error } = spawnSync(
      'git',
      ['merge-file', '--stdout', '--diff3', 'ours', 'base', 'theirs'],
      { cwd: folder, env: cleanEnvironment(folder), encoding: 'utf8', maxBuffer: 2 ** 30 },
    );
    // Up to 127, the status is the number of conflicts.
    if (status === null || status > 127) throw new Error(`git merge-file: ${error ?? stderr}`);
    return linesOf(stdout);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

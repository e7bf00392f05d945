// Reads runs of consecutive commits from a clone, and never writes to it.
import { isUtf8 } from 'node:buffer';
import { spawnSync } from 'node:child_process';
import { linesOf } from '../../support/oracle.mjs';

/** Two commits have 4 steps in all their orders, three have 15 and four have 64, so most are short. */
const RUN_LENGTHS = Array.from({ length: 30 }, (_, at) => (at === 15 ? 4 : at % 8 === 2 ? 3 : 2));
const MOST = { files: 12, hunks: 40, lines: 600, fileBytes: 150_000 };
const PLAIN_OR_ABSENT = /^(100...|0+)$/;
/** These would change how git sees the run's other files. */
const GIT_SETTINGS = /(^|\/)\.git(ignore|attributes|modules)$/;

/**
 * Up to `count` runs, one from each stretch of the first-parent history. A run is `{ commits,
 * files, otherWords }`. A file has `versions`, as the oracle takes them, whose authors are indexes
 * into `commits`. Each later version also has the `hunks` that lead to it.
 */
export function* pickRuns(repo, count, env) {
  const git = (...args) =>
    spawnSync('git', ['-C', repo, ...args], {
      env: { ...env, GIT_NO_LAZY_FETCH: '1' },
      maxBuffer: 2 ** 30,
    });
  const history = readHistory(git);
  const timesShared = new Map();
  // Favouring files that were seldom shared so far keeps the changelog from filling every run.
  const interestOf = (commits) =>
    Math.max(0, ...sharedPaths(commits).map((path) => 1 / (1 + (timesShared.get(path) ?? 0))));

  for (let stretch = 0; stretch < count; stretch++) {
    const length = RUN_LENGTHS[stretch % RUN_LENGTHS.length];
    const [from, to] = [stretch, stretch + 1].map((at) =>
      Math.floor((at * history.length) / count),
    );
    const candidates = history
      .slice(from, to)
      .map((_, at) => history.slice(from + at, from + at + length))
      .filter((commits) => commits.length > 1)
      .filter((commits) => commits.every(({ paths }) => paths.length <= MOST.files))
      .sort((a, b) => interestOf(b) - interestOf(a));
    for (const commits of candidates) {
      const files = readFiles(git, commits);
      if (!files) continue;
      for (const path of sharedPaths(commits)) {
        timesShared.set(path, (timesShared.get(path) ?? 0) + 1);
      }
      const otherWords = wordsOfProject(git, commits[0].parent, files);
      yield { commits: commits.map(({ id }) => id.slice(0, 10)), files, otherWords };
      break;
    }
  }
}

function readHistory(git) {
  const options = ['--first-parent', '-m', '--reverse', '--no-renames', '--name-only'];
  const { status, stdout, stderr } = git('log', ...options, '--format=%x00%H %P', 'HEAD', '--');
  if (status !== 0) throw new Error(`Cannot read the history of --repo: ${stderr}`);
  return String(stdout)
    .split('\0')
    .map((entry) => {
      const [ids = '', ...paths] = entry.split('\n').filter(Boolean);
      const [id, parent] = ids.split(' ');
      return { id, parent, paths };
    })
    .filter(({ parent }) => parent);
}

function sharedPaths(commits) {
  const all = commits.flatMap(({ paths }) => paths);
  return [...new Set(all.filter((path, at) => all.indexOf(path) < at))];
}

/** Undefined for a run that cannot be replayed. */
function readFiles(git, commits) {
  const files = [];
  const leftOut = [];
  for (const [author, commit] of commits.entries()) {
    const changes = readChanges(git, commit);
    const usable = changes.filter(({ hunks }) => hunks);
    if (usable.length === 0 || isTooLarge(usable.flatMap(({ hunks }) => hunks))) return undefined;
    leftOut.push(...changes.filter(({ hunks }) => !hunks).map(({ from }) => from.path));
    for (const { from, to, hunks } of usable) {
      const known = files.find(({ versions }) => versions.at(-1).path === from.path);
      if (known) known.versions.push({ ...to, author, hunks });
      else files.push({ versions: [from, { ...to, author, hunks }] });
    }
  }
  for (const file of files) file.paths = [...new Set(file.versions.map(({ path }) => path))];
  // The oracle judges each file alone, so no two may compete for a name.
  const paths = [...files.flatMap((file) => file.paths), ...new Set(leftOut)];
  const competes = (path, at) =>
    paths.indexOf(path) < at || paths.some((other) => other.startsWith(`${path}/`));
  return paths.some(competes) ? undefined : files;
}

function isTooLarge(hunks) {
  const lines = hunks.reduce((sum, { removed, added }) => sum + removed + added, 0);
  return hunks.length > MOST.hunks || lines > MOST.lines;
}

/** A change has no `hunks` unless it is to a plain text file's content or name. */
function readChanges(git, { id, parent }) {
  const fields = String(git('diff-tree', '-r', '-z', '-M', parent, id).stdout).split('\0');
  const changes = [];
  while (fields.length > 1) {
    const [oldMode, newMode, oldBlob, newBlob, status] = fields.shift().slice(1).split(' ');
    const oldPath = fields.shift();
    const newPath = status.startsWith('R') ? fields.shift() : oldPath;
    if (oldBlob === newBlob && oldPath === newPath) continue;
    const from = { path: oldPath, text: status === 'A' ? undefined : readText(git, oldBlob) };
    const to = { path: newPath, text: status === 'D' ? undefined : readText(git, newBlob) };
    const isUsable =
      [oldMode, newMode].every((mode) => PLAIN_OR_ABSENT.test(mode)) &&
      [from, to].every(({ path, text }) => text !== null && !GIT_SETTINGS.test(path));
    if (!isUsable) changes.push({ from });
    else if (status === 'A' || status === 'D') changes.push({ from, to, hunks: whole(from, to) });
    else changes.push({ from, to, hunks: readHunks(git, oldBlob, newBlob) });
  }
  return changes;
}

/** Null for what is binary, too large, or missing from the clone. */
function readText(git, blob) {
  const { status, stdout } = git('cat-file', 'blob', blob);
  const isText = stdout.length <= MOST.fileBytes && isUtf8(stdout) && !stdout.includes(0);
  return status === 0 && isText ? String(stdout) : null;
}

function whole(from, to) {
  const [removed, added] = [from, to].map(({ text }) => linesOf(text).length);
  return [{ oldStart: 0, removed, newStart: 0, added }];
}

function readHunks(git, oldBlob, newBlob) {
  const options = ['-U0', '--inter-hunk-context=0', '--no-ext-diff', '--no-color'];
  const patch = String(git('diff', ...options, oldBlob, newBlob).stdout);
  const headers = patch.matchAll(/(?<=\n)@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/g);
  return [...headers].map((header) => {
    const [oldLine, removed, newLine, added] = header.slice(1).map((each) => Number(each ?? 1));
    // For an empty side, git names the line before.
    const oldStart = removed > 0 ? oldLine - 1 : oldLine;
    return { oldStart, removed, newStart: added > 0 ? newLine - 1 : newLine, added };
  });
}

/**
 * The words that the run adds and that the project already has in files left out of the replay.
 * Without them, an old name would look like a peer's new one.
 */
function wordsOfProject(git, commit, files) {
  const wordsIn = (texts) => new Set(texts.join('\n').match(/[\w$]+/g));
  const inProject = wordsIn([git('grep', '-I', '-h', '-e', '', commit).stdout]);
  const atStart = wordsIn(files.map(({ versions }) => versions[0].text));
  const written = wordsIn(files.flatMap(({ versions }) => versions.map(({ text }) => text)));
  return [...written].filter((word) => inProject.has(word) && !atStart.has(word));
}

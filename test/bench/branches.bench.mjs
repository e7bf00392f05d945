// Branches beside plain git, which works on a second clone with the same changes.
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Scratch } from '../support/scratch.mjs';
import { addUpstream, loadRecorder } from './inputs.mjs';
import {
  ms,
  mustRun,
  NODE_FLOOR,
  PAIR,
  sourceFiles,
  sourcePath,
  timeInTurns,
  times,
} from './measure.mjs';

const SIZES = { 200: { rounds: 20 }, 50000: { rounds: 7, warmUp: 2 } };

export default async function branches({ report }) {
  for (const [size, options] of Object.entries(SIZES)) {
    const scratch = new Scratch(sourceFiles(Number(size)));
    try {
      const time = await measure(scratch, options);
      reportAll(time, Number(size) > 1000, (row) =>
        report({ ...row, work: `${row.work}, ${size} files` }),
      );
    } finally {
      scratch.remove();
    }
  }
}

async function measure(scratch, options) {
  const [other, plain] = ['other', 'plain'].map((name) => join(scratch.base, name));
  addUpstream(scratch);
  scratch.git('clone', '-q', '../remote.git', plain);
  const git = (folder, ...args) => mustRun(scratch, ['git', '-C', folder, ...args]);
  const pair = (agent, ...args) => mustRun(scratch, [...PAIR, '--agent', agent, ...args]);
  const record = await loadRecorder();
  const append = (folder, index, line) =>
    appendFileSync(join(folder, sourcePath(index)), `// ${line}\n`);
  const edit = (agent, index, line) => {
    append(scratch.root, index, line);
    return record(scratch, { paths: [sourcePath(index)], author: agent });
  };
  const committing = (agent, index) => ({
    before: (round) => edit(agent, index, `change ${round}`),
    run: () => pair(agent, 'commit', '-m', 'change'),
  });

  const gitCommit = {
    before: (round) => append(plain, 1, `change ${round}`),
    run: () => git(plain, 'commit', '-qam', 'change'),
  };
  const commitFloor = () => mustRun(scratch, NODE_FLOOR);
  const plainCommits = await timeInTurns(
    { small: committing('committer', 1), gitCommit, commitFloor },
    options,
  );
  for (const clone of [scratch.root, plain]) git(clone, 'reset', '-q', '--hard', 'origin/main');

  await edit('editor', 3, 'uncommitted');
  append(plain, 3, 'uncommitted');
  pair('brancher', 'switch', 'feature');
  const pulls = await timeInTurns(
    {
      node: () => mustRun(scratch, NODE_FLOOR),
      pull: {
        before(round) {
          const path = join(other, sourcePath(3));
          writeFileSync(
            path,
            `// upstream ${round}\n${'//\n'.repeat(3)}${readFileSync(path, 'utf8')}`,
          );
          for (const index of [10, 110, 150]) append(other, index, `upstream ${round}`);
          git(other, 'commit', '-qam', 'upstream');
          git(other, 'push', '-q');
        },
        run: () => pair('puller', 'pull'),
      },
      gitPull: () => git(plain, 'pull', '-q', '--autostash'),
    },
    options,
  );
  const commits = await timeInTurns(
    { onHead: committing('committer', 1), onBranch: committing('brancher', 2) },
    options,
  );
  const switches = await timeInTurns(
    {
      switchFloor: () => mustRun(scratch, NODE_FLOOR),
      switching: (round) => pair('switcher', 'switch', `new-${round}`),
    },
    options,
  );
  const worktrees = await timeInTurns(
    { worktree: (round) => git(plain, 'worktree', 'add', '-q', `../worktree-${round}`) },
    { rounds: 3, warmUp: 0 },
  );
  return { ...plainCommits, ...pulls, ...commits, ...switches, ...worktrees };
}

function reportAll(
  {
    node,
    pull,
    gitPull,
    onHead,
    onBranch,
    switchFloor,
    switching,
    worktree,
    small,
    commitFloor,
    gitCommit,
  },
  isLarge,
  report,
) {
  report({
    work: 'pair switch to a new branch',
    measured: `${ms(switching)}, ${times(switching, switchFloor)}`,
    floor: `node -e 0 ${ms(switchFloor)}; git worktree add takes ${ms(worktree)}`,
    target: '3 ×',
    met: switching <= 3 * switchFloor,
  });
  report({
    work: 'pair commit, where no branch is in use',
    measured: `${ms(small)}, ${times(small, commitFloor)}`,
    floor: `node -e 0 ${ms(commitFloor)}; git commit -a ${ms(gitCommit)}`,
    target: '3 ×, and in a large repository one git commit more',
    met: small <= 3 * commitFloor + (isLarge ? gitCommit : 0),
  });
  report({
    work: 'pair commit to a branch',
    measured: `${ms(onBranch)}, ${times(onBranch, onHead)}`,
    floor: `to HEAD ${ms(onHead)}`,
    target: '1.2 ×',
    met: onBranch <= 1.2 * onHead,
  });
  report({
    work: 'pair pull',
    measured: ms(pull),
    floor: `git pull --autostash ${ms(gitPull)}; node -e 0 ${ms(node)}`,
    target: `twice git's, plus Node's start: ${ms(2 * gitPull + node)}`,
    met: pull <= 2 * gitPull + node,
  });
}

import { appendFileSync, readdirSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { connectMcp } from '../support/mcp.mjs';
import { Scratch } from '../support/scratch.mjs';
import { loadRecorder, lockFile, numbered } from './inputs.mjs';
import {
  GIT_FLOOR,
  ms,
  mustCall,
  mustRun,
  PAIR,
  sourceFiles,
  timeInTurns,
  times,
} from './measure.mjs';

const MB = 1024 * 1024;

async function withRepos(files, count, use) {
  const repos = Array.from({ length: count }, () => new Scratch(files));
  try {
    await use(...repos);
  } finally {
    for (const scratch of repos) scratch.remove();
  }
}

/** Counts whole blocks, as `du` does. */
function reportJournalSize(scratch, work, mostMb, report) {
  const folder = scratch.path('.git/pair');
  const bytes = readdirSync(folder, { recursive: true })
    .map((name) => statSync(join(folder, name)))
    .reduce((sum, { blocks }) => sum + blocks * 512, 0);
  report({
    work: `The journal, ${work}`,
    measured: `${(bytes / MB).toFixed(1)} MB`,
    target: `≤ ${mostMb} MB`,
    met: bytes <= mostMb * MB,
  });
}

/** The user and system milliseconds of a command, with those of every process that it starts. */
function cpuOf(scratch, command) {
  const { stdout } = mustRun(scratch, ['sh', '-c', '"$@" >/dev/null && times', 'sh', ...command]);
  const ofChildren = [...String(stdout).matchAll(/(\d+)m([\d.]+)s/g)].slice(2);
  return ofChildren.reduce(
    (sum, [, minutes, seconds]) => sum + minutes * 60_000 + seconds * 1000,
    0,
  );
}

function manyChangedFiles(report) {
  const files = sourceFiles(20_000);
  return withRepos(files, 2, (ours, gits) => {
    mustRun(ours, [...PAIR, '--agent=alpha', 'claim', 'src']);
    for (const scratch of [ours, gits]) {
      for (const path of Object.keys(files)) appendFileSync(scratch.path(path), '//\n');
    }
    const git = cpuOf(gits, ['sh', '-c', 'git add -A && git commit -qm work']);
    const pair = cpuOf(ours, [...PAIR, '--agent=alpha', 'commit', '-m', 'work']);
    if (ours.git('status', '--porcelain') !== '') throw new Error('The commit left changes.');
    report({
      work: 'CPU to record and commit 20,000 changed files',
      measured: `${ms(pair)}, ${times(pair, git)}`,
      floor: `git add and git commit ${ms(git)}`,
      target: '≤ 3 ×',
      met: pair <= 3 * git,
    });
    reportJournalSize(ours, 'after that commit', 30, report);
  });
}

function changedLockFile(report) {
  const path = 'package-lock.json';
  return withRepos({ [path]: lockFile(100_000, 0) }, 1, async (scratch) => {
    const record = await loadRecorder();
    for (let round = 1; round <= 30; round++) {
      scratch.write({ [path]: lockFile(100_000, round) });
      await record(scratch, { paths: [path], author: 'alpha' });
    }
    reportJournalSize(scratch, '30 changes to a lock file of 100,000 lines', 10, report);
  });
}

/** Gives the function that sends one of a Codex session's hooks to its server. */
function hooksOf(scratch, server, sessionId) {
  const common = { host: 'codex', session_id: sessionId, cwd: scratch.root };
  return (event, payload) =>
    mustCall(
      server,
      'hook',
      { ...common, hook_event_name: event, ...payload },
      { meta: { sessionId } },
    );
}

async function edit(scratch, hook, path, line) {
  const command = `*** Begin Patch\n*** Update File: ${path}\n@@\n // top\n+${line}\n*** End Patch`;
  const call = { tool_name: 'apply_patch', tool_input: { command }, tool_use_id: line };
  const reply = await hook('PreToolUse', call);
  if (reply.includes('"deny"')) throw new Error(`The edit was refused: ${reply}`);
  scratch.write({ [path]: scratch.read(path).replace('\n', `\n${line}\n`) });
  await hook('PostToolUse', call);
}

function pastParticipants(report) {
  const content = `// top\n${numbered(200).join('')}`;
  const files = { ...sourceFiles(200), 'own.ts': content, 'theirs.ts': content };
  const connect = (scratch, agent) =>
    connectMcp(scratch, { agent, clientName: 'codex-mcp-client' });
  return withRepos(files, 2, async (fresh, used) => {
    for (let at = 0; at < 200; at++) {
      // A name that Pair chose would go to the next session, and leave no record behind.
      const server = await connect(used, `past-${at}`);
      const hook = hooksOf(used, server, `past-${at}`);
      await hook('SessionStart', { source: 'startup' });
      await hook('UserPromptSubmit', { prompt: `Do part ${at}` });
      await edit(used, hook, 'theirs.ts', `// part ${at}`);
      await mustCall(server, 'commit', { message: 'part' }, { meta: { sessionId: `past-${at}` } });
      await hook('Stop');
      await server.close();
    }
    const servers = await Promise.all([connect(fresh), connect(used)]);
    const editing = (scratch, server) => (round) =>
      edit(scratch, hooksOf(scratch, server, 'own'), 'own.ts', `// edit ${round}`);
    const time = await timeInTurns(
      { fresh: editing(fresh, servers[0]), used: editing(used, servers[1]) },
      { rounds: 100 },
    );
    await Promise.all(servers.map((server) => server.close()));
    report({
      work: 'An edit after 200 participants have come and gone',
      measured: `${ms(time.used)}, ${times(time.used, time.fresh)}`,
      floor: `before any ${ms(time.fresh)}`,
      target: '≤ 1.10 ×',
      met: time.used <= 1.1 * time.fresh,
    });
  });
}

function mcpDiff(report) {
  return withRepos(sourceFiles(200), 1, async (scratch) => {
    for (const path of Object.keys(sourceFiles(5))) appendFileSync(scratch.path(path), '//\n');
    const server = await connectMcp(scratch, { agent: 'alpha' });
    const tasks = {
      diff: () => mustCall(server, 'diff'),
      git: () => [GIT_FLOOR, ['git', 'diff', 'HEAD']].map((command) => mustRun(scratch, command)),
    };
    for (const work of ['5 changed files', '5 changed files and a new one']) {
      const { diff, git } = await timeInTurns(tasks, { rounds: 100 });
      report({
        work: `MCP diff, ${work}`,
        measured: `${ms(diff)}, ${times(diff, git)}`,
        floor: `git status + git diff ${ms(git)}`,
        target: '≤ that + 2 ms',
        met: diff <= git + 2,
      });
      scratch.write({ 'new.ts': numbered(20).join('') });
    }
    await server.close();
  });
}

function hugeUntrackedFile(report) {
  const files = { ...sourceFiles(200), 'own.ts': '' };
  return withRepos(files, 2, async (small, huge) => {
    for (const scratch of [small, huge]) scratch.write({ 'own.ts': '//\n', 'dump.bin': '\0' });
    truncateSync(huge.path('dump.bin'), 3 * 1024 * MB);
    const diffIn = (scratch) => () => {
      const { stdout } = mustRun(scratch, [...PAIR, 'diff']);
      if (!stdout.includes('dump.bin')) throw new Error('The diff does not name the file.');
    };
    const time = await timeInTurns(
      { small: diffIn(small), huge: diffIn(huge) },
      { rounds: 10, warmUp: 0 },
    );
    report({
      work: 'pair diff beside an untracked file of 3 GB',
      measured: `${ms(time.huge)}, ${times(time.huge, time.small)}`,
      floor: `beside one of 1 byte ${ms(time.small)}`,
      target: '≤ 1.10 ×',
      met: time.huge <= 1.1 * time.small,
    });
  });
}

const CASES = { mcpDiff, hugeUntrackedFile, pastParticipants, changedLockFile, manyChangedFiles };

/** SCALE names some of the cases, by a regular expression. */
export default async function run({ report }) {
  const wanted = new RegExp(process.env.SCALE ?? '');
  for (const [name, measure] of Object.entries(CASES)) if (wanted.test(name)) await measure(report);
}

import { spawnSync } from 'node:child_process';
import { chmodSync, existsSync } from 'node:fs';
import { describe, expect, test, vi } from 'vitest';
import { sleep } from '../../src/core/base/async';
import { JOURNAL_LIMITS } from '../../src/core/journal/records';
import { recordAndTell } from '../../src/core/recording/record';
import { scopeOf } from '../support/fixtures';
import {
  guardedRepo,
  HookedAgent,
  pairOfAgents,
  SOURCE,
  suggested,
  twoAgents,
} from '../support/guarded';
import { canMount, NEEDS_MOUNTS, WITH_OWN_MOUNTS } from '../support/mounts.mjs';
import { expectVerdicts, rulingOn } from '../support/rulings';
import { commands } from '../support/shell';

function toldToPerson(scratch) {
  const events = scratch
    .read('.pair/board.jsonl')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  return events.filter(({ data }) => data?.loss?.forPerson).map(({ text }) => text);
}

describe('a stale copy of what a peer has just committed', () => {
  const heredoc = (text) => `cat > src/a.js <<'END'\n${text}END\n`;
  const STALE = SOURCE.replace('return 2', 'return 200');

  test('is refused where its content is known', async () => {
    const { scratch, a, b } = await twoAgents({ canAsk: true });
    scratch.write({ '../copy.js': STALE });
    await b.shell('cp .git/index ../index');
    await a.pair('commit', { message: 'parser' });
    await b.edit('src/b.js', '1', '2');
    await expectVerdicts(b, {
      refuse: [
        heredoc(STALE),
        `npm test; ${heredoc(STALE)}pair commit -m x`,
        'cp ../copy.js src/a.js && git commit -am x',
        'echo "const other = 1;" > src/new.js',
        'export GIT_INDEX_FILE=../index; git add src/b.js && git commit -m x',
        'GIT_INDEX_FILE=../index git commit -m x; GIT_INDEX_FILE=../index git read-tree HEAD',
      ],
      allow: [
        heredoc(STALE.replace('return 1;', 'return 100;')),
        heredoc(SOURCE.replace('return 1', 'return 5')),
        'echo "const fresh = false;" > src/new.js',
        'export GIT_INDEX_FILE=../index; git read-tree HEAD && git add src/b.js && git commit -m x',
      ],
    });
    expect((await b.write('src/a.js', STALE)).reason).toMatch(
      /would undo \w{7}, a commit by claude/,
    );
    await expectVerdicts(a, { allow: [heredoc(STALE)] });
    await a.stop();
    await expectVerdicts(b, { ask: [heredoc(STALE)] });
  });

  test.each([
    ['a file', 'cp ../copy.js src/a.js'],
    ['a commit', 'export GIT_INDEX_FILE=../index; git add src/b.js; git commit -qm mine'],
  ])('is told to both when a script puts it in %s', async (_, script) => {
    const { scratch, a, b } = await twoAgents();
    scratch.write({ '../copy.js': STALE, '../run.sh': script });
    await b.shell('cp .git/index ../index');
    await a.shell('git add src && git commit -qm parser');
    await b.edit('src/b.js', '1', '2');
    const news = /A call of claude-2 undid \w{7}, a commit by claude, in src\/a\.js/;
    expect((await b.shell('sh ../run.sh')).told).toMatch(news);
    expect((await a.shell('ls')).told).toMatch(news);
    expect((await b.shell('node -e 0')).told).toBeUndefined();
  });
});

test("a change made while no agent's call ran is taken for the person's", async () => {
  const { scratch, a, b } = await twoAgents({ canAsk: true });
  const calls = [
    await a.begin({ type: 'shell', command: 'make' }),
    await b.begin({ type: 'shell', command: 'make' }),
  ];
  scratch.write({ 'either.txt': 'x\n' });
  for (const { finish } of calls) await finish();
  await a.pair('commit', { message: 'parser' });
  scratch.write({ 'src/b.js': 'const b = 1;\nconst byHand = 1;\n', 'notes.txt': 'mine\n' });
  await expectVerdicts(b, {
    ask: commands`
      git restore src/b.js
      npm test; git checkout -- . && npm test
      git stash && git stash drop
      rm notes.txt
    `,
    allow: ['rm either.txt', 'git stash', 'sed -i s/byHand/named/ src/b.js'],
  });
  expect((await rulingOn(b, 'git reset --hard')).reason).toContain("they may be the person's");
});

describe('what cannot be restored', () => {
  test('asks before it goes', async () => {
    const scratch = guardedRepo({
      '.gitignore': '.env\nbuild/\nvendor/\n',
      '.env.example': 'A=\n',
      'api/x': '',
    });
    scratch.write({ '.env': 'A=1\n', 'api/.env': 'B=2\n', 'build/.env': 'A=1\n' });
    scratch.write({ 'data/dump.bin': 'x'.repeat(JOURNAL_LIMITS.fileBytes + 1) });
    for (const name of ['clean', 'edited', 'ahead'])
      scratch.git('clone', '-q', '.', `vendor/${name}`);
    scratch.write({ 'vendor/edited/api/x': 'work\n' });
    scratch.git('-C', 'vendor/ahead', 'commit', '--allow-empty', '-qm', 'work');
    const agent = new HookedAgent(scratch, 'a', { canAsk: true });
    await agent.prompt();
    await agent.shell('git clone -q . vendor/own && echo x > vendor/own/x');
    await agent.shell('mkdir web && cp .env.example web/.env');
    await agent.edit('web/.env', 'A=', 'A=own');
    await agent.edit('.env', 'A=1', 'A=2');

    await expectVerdicts(agent, {
      ask: commands`
        git clean -fd
        npm test && rm -rf vendor/edited
        rm -rf vendor/ahead; npm test
        git clean -ffdx vendor
        cp .env.example .env
        npm install; echo B=1 > .env
        rm -r api
        git stash -a -- api && git stash drop
      `,
      allow: commands`
        rm -rf build vendor/clean vendor/own
        echo B=1 >> .env; sed -i s/A/C/ .env
        printf 'A=2\nB=1\n' > .env
        cp -n .env.example .env; [ -f .env ] || cp .env.example .env
        cp .env.example web/.env; rm -r web
      `,
    });
    expect((await agent.write('.env', 'B=1\n')).reason).toContain('Pair cannot restore');
  });

  test('asks before a local database or notes go, unless this turn made them', async () => {
    const scratch = guardedRepo({ '.gitignore': '*.db\n*.log\nTODO.md\nout/\n', 'a.md': '' });
    scratch.write({ 'dev.db': 'rows', 'TODO.md': 'plans', 'run.log': '', 'out/cache.db': '' });
    const agent = new HookedAgent(scratch, 'a', { canAsk: true });
    await agent.prompt();
    await agent.shell('sleep 0.05; sh -c "echo rows > test.db"');
    await expectVerdicts(agent, {
      ask: ['rm dev.db', 'rm -f *.db', 'rm TODO.md', 'cp a.md dev.db', ': > dev.db'],
      allow: [
        'rm test.db',
        'cp a.md test.db',
        'cp dev.db new.db',
        'echo new > TODO.md',
        'rm -f run.log gone.db a.md',
        'rm -r out',
      ],
    });
  });

  test("the git clean that a refusal suggests keeps the hosts' wiring, and asks about .env", async () => {
    const scratch = guardedRepo({ '.gitignore': '.env\nbuild/\n', '.github/ci.yml': '' });
    scratch.json(['setup', 'claude', 'codex', 'copilot']);
    const ignored = () => scratch.git('ls-files', '-oi', '--exclude-standard', ':!.pair');
    scratch.write({ '.env': 'A=1\n' });
    const before = ignored();
    scratch.write({ 'build/out.js': '' });
    const agent = new HookedAgent(scratch, 'a', { canAsk: true });
    await agent.prompt();
    await expectVerdicts(agent, { refuse: ["git stash --all -- ':!.pair'", 'rm -r .claude'] });

    const { reason } = await agent.shell("git clean -fdx ':!.pair'");
    const command = `git clean -fdx ${suggested(reason, "-- ':!")}`;
    expect(await agent.shell(command)).toMatchObject({
      verdict: 'ask',
      reason: expect.stringContaining('.env'),
    });
    expect(await agent.shell(`${command} ':!.env'`)).toMatchObject({ status: 0 });
    expect(ignored()).toBe(before);
  });
});

test('the person is told when a script replaces their line, or that of an agent that quit', async () => {
  const { scratch, a, b } = await twoAgents();
  await a.quit();
  scratch.write({ 'src/b.js': 'const b = 100;\n' });
  await recordAndTell(scopeOf(scratch), {
    attribute: () => ({ author: 'human', evidence: 'observed' }),
  });
  scratch.write({
    'notes.txt': 'at most 100\n',
    '../fix.sh': 'sed -i s/100/7/ src/*.js notes.txt',
  });
  expect((await b.shell('sh ../fix.sh')).told).toContain('1 uncommitted line of the person');
  await b.write('src/new.js', 'const fresh = false;\n');
  expect(
    toldToPerson(scratch)
      .map((text) => /of (.*) in (\S+)\. /.exec(text).slice(1))
      .sort(),
  ).toEqual([
    ['an unknown author', 'notes.txt'],
    ['claude', 'src/a.js'],
    ['the person', 'src/b.js'],
  ]);
});

test.skipIf(process.platform === 'win32')(
  "an edit waits while the hook of a peer's git commit hides its lines",
  async () => {
    const { scratch, a, b } = await twoAgents();
    const hide = 'git diff > ../hidden && git checkout -- . && touch ../is-hidden';
    const bringBack = 'until [ -e ../go ]; do sleep 0.05; done; git apply ../hidden';
    scratch.write({ '.git/hooks/pre-commit': `#!/bin/sh\n${hide}\n${bringBack}\n` });
    chmodSync(scratch.path('.git/hooks/pre-commit'), 0o755);
    await b.edit('src/b.js', '1', '2');
    const command = 'git add src/b.js && git commit -qm mine';
    const { finish } = await b.begin({ type: 'shell', command });
    const commit = scratch.spawn('sh', ['-c', command]);
    await vi.waitUntil(() => existsSync(scratch.path('../is-hidden')), 20_000);

    const editing = a.edit('src/a.js', 'return 100', 'return 101');
    expect((await a.pair('status')).output).not.toMatch(/lost|overw/);
    scratch.write({ '../go': '' });
    expect((await commit.done).status).toBe(0);
    expect(await editing).toMatchObject({ verdict: 'allow', told: undefined });
    expect(await finish()).toBeUndefined();
    expect(scratch.read('src/a.js')).toContain('return 101');
    expect(scratch.read('.pair/board.jsonl')).not.toContain('"loss"');
  },
);

test.runIf(canMount())(
  `on a full disk a call is still ruled on, and doctor shows the fault ${NEEDS_MOUNTS}`,
  () => {
    const scratch = guardedRepo({ 'a.js': SOURCE });
    const script = `mkdir ../disk && mount -t tmpfs -o size=2m tmpfs ../disk && cp -a . ../disk/repo && cd ../disk/repo || exit
    mkdir ../home && export HOME="$PWD/../home"
    hook() { printf '{"hook_event_name":"%sToolUse","session_id":"%s","cwd":"%s","tool_name":"Bash","tool_input":{"command":"%s"}}' "$1" "$2" "$PWD" "$3" | CLAUDE_PROJECT_DIR="$PWD" pair hook claude; }
    hook Pre a 'echo x >> a.js'; echo x >> a.js; hook Post a 'echo x >> a.js'
    head -c 4000000 /dev/zero > ../filler 2>/dev/null
    hook Pre b 'git reset --hard'; hook Pre b 'touch other'; pair doctor`;
    const [command, ...args] = [...WITH_OWN_MOUNTS, 'sh', '-c', script];
    const { stdout } = spawnSync(command, args, {
      cwd: scratch.root,
      env: scratch.env,
      encoding: 'utf8',
    });
    expect(stdout.match(/"deny"/g)).toHaveLength(1);
    expect(stdout).toMatch(
      /git reset would discard the uncommitted work of claude.*the disk is full/,
    );
    expect(stdout).toContain('Pair could write nothing');
  },
);

test('a failure that names a file which a peer is changing says so', async () => {
  const { scratch, a, b } = await twoAgents();
  await a.edit('src/a.js', 'return 100', 'return 100 +');
  await b.edit('src/b.js', '1', '1 +');
  const line = /^Pair: claude is still changing src\/a\.js, .*pair check -- '<command>'$/;
  expect((await b.shell('node src/a.js')).told).toMatch(line);
  scratch.write({ '../lint.sh': 'echo "a.js:2:14: error: expected a value"' });
  expect((await b.shell('cd src && sh ../../lint.sh | tail')).told).toMatch(line);
  for (const command of ['node src/b.js', 'node -p "\'built src/a.js\'"', 'cat src/a.js missing']) {
    expect((await b.shell(command)).told).toBeUndefined();
  }
  await a.stop();
  expect((await b.shell('node src/a.js')).told).toBeUndefined();
});

describe("Claude Code's rewind", () => {
  async function editedByBoth() {
    const { scratch, a, b } = await pairOfAgents({ 'a.js': SOURCE });
    await b.edit('a.js', 'function one', 'function first');
    await b.stop();
    await a.edit('a.js', 'return 1', 'return 100');
    return { scratch, a, b };
  }

  test("is put down to its agent, and only the peer's lines come back", async () => {
    const { scratch, a } = await editedByBoth();
    const { finish } = await a.begin({ type: 'shell', command: 'npm test' });
    scratch.write({ 'a.js': SOURCE });
    const told = await finish();
    expect(told).toContain('claude-2 seems to have been rewound');
    await a.shell(suggested(told, 'pair restore'));
    expect(scratch.read('a.js')).toBe(SOURCE.replace('return 1', 'return 100'));
    expect(scratch.json(['status']).lost).toEqual([]);
    expect(toldToPerson(scratch)).toHaveLength(1);
  });

  test.each([
    ['git restore', (scratch) => scratch.git('restore', 'a.js')],
    ['other content', (scratch) => scratch.write({ 'a.js': `${SOURCE}\n` })],
  ])('is not suspected of %s', async (_, act) => {
    const { scratch, a } = await editedByBoth();
    await sleep(20);
    act(scratch);
    expect((await a.shell('node -e 0')).told).toContain('A program that Pair cannot identify');
  });
});

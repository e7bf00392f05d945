import { createHash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, test as plainTest } from 'vitest';
import { connectMcp } from '../support/mcp.mjs';
import { asPerson } from '../support/person.mjs';
import { Team } from '../support/team.mjs';

const DAY = 86_400_000;
const TOKEN = ['ghp', 'Zq8rT2mK9xW4vB7nL1cY5hJ3dF6sA0pE8uGi'].join('_');

const teamOn =
  (transport) =>
  // biome-ignore lint/correctness/noEmptyPattern: vitest reads a fixture's needs from this pattern
  async ({}, use) => {
    const team = await Team.on(transport);
    await use(team);
    team.remove();
  };
const test = plainTest.extend({ team: teamOn('path'), hosted: teamOn('http') });

async function syncAll(...clones) {
  for (const clone of clones) await clone.sync();
}

describe.concurrent.each(['path', 'http'])('three clones over %s', (transport) => {
  const test = plainTest.extend({ team: teamOn(transport) });

  test('talk and share a task through an outage, with skewed clocks', async ({ team, expect }) => {
    const [one, two, three] = ['one', 'two', 'three'].map((person) => team.clone(person));
    two.env.CLOCK_SKEW_MS = String(-3 * DAY);
    three.env.CLOCK_SKEW_MS = String(400 * DAY);
    await Promise.all([one, two, three].map((clone) => clone.join()));

    const { task } = await one.as('claude', 'task', 'add', 'Fix the parser');
    await syncAll(one, two, three);
    team.setDown(true);
    await Promise.all([two, three].map((clone) => clone.as('codex', 'task', 'take', task.id)));
    await two.as('codex', 'say', 'Ready?', '--kind=question');
    const offline = await two.result(['sync']);
    expect(offline.problem.code).toBe(transport === 'http' ? 'offline' : 'no-remote');
    expect(offline.hasUnsent).toBe(true);
    team.setDown(false);
    await syncAll(two, three, two, one);

    expect(one.arrived().filter((line) => line === 'codex@two: Ready?')).toHaveLength(1);
    const shown = await Promise.all([one, two, three].map((clone) => clone.must('task', 'list')));
    const drivers = shown.map(([task]) => task.driver);
    const [winner, loser] = drivers[0] === 'codex@two' ? [two, three] : [three, two];
    expect(drivers.toSorted()).toEqual(['codex', drivers[0], drivers[0]]);
    const inbox = await loser.run(['--agent=codex', 'wait', '--timeout=0']);
    expect(inbox.stdout).toContain(`${drivers[0]} has taken it`);
    expect(JSON.stringify(winner.events())).not.toContain('does not count');
    // Written three days before anyone joined, by its own clock.
    expect((await one.run(['--agent=claude', 'wait', '--timeout=0'])).stdout).toContain('Ready?');
    expect(one.git('for-each-ref')).toBe('');
    expect(existsSync(one.path('.git/FETCH_HEAD'))).toBe(false);
  });

  test('a kill at any point loses and repeats nothing', async ({ team, expect }) => {
    const [one, two, three] = await team.joined(['one', 'two', 'three']);
    const said = [];
    // Each round has news in both directions, and dies one stored change later than the last.
    for (let point = 1, status = null; status === null; point++) {
      said.push(`round ${point}`);
      await Promise.all([one, two].map((clone) => clone.as('claude', 'say', `round ${point}`)));
      await two.sync();
      ({ status } = await one.run(['sync'], { env: { KILL_AT_RENAME: String(point) } }));
    }
    await syncAll(two, three);

    const from = (person) => said.map((text) => `claude@${person}: ${text}`);
    expect(said.length).toBeGreaterThan(5);
    expect(one.arrived()).toEqual(from('two'));
    expect(two.arrived()).toEqual(from('one'));
    expect(three.arrived().toSorted()).toEqual([...from('one'), ...from('two')].toSorted());
  });
});

describe.concurrent('sync', () => {
  test('is off until confirmed, and never from inside a host', async ({ team, expect }) => {
    const one = team.clone('One Person');
    expect((await one.run(['sync'])).stderr).toContain('Sync is off');
    const unconfirmed = await one.run(['sync', 'on']);
    expect(unconfirmed.status).toBe(1);
    expect(unconfirmed.stdout).toMatch(/refs\/pair\/one.*can read.*can forge.*--yes/s);
    for (const env of [{ CLAUDECODE: '1', CLAUDE_CODE_SESSION_ID: 'a' }, { CURSOR_AGENT: '1' }]) {
      const { stderr } = await one.run(['sync', 'on', '--yes'], { env });
      expect(stderr).toContain('Only the person');
    }
    const unanswered = await asPerson(one, ['sync', 'on']);
    expect(unanswered.output).toMatch(/can forge.*Turn sync on\?.*Nothing was changed/s);
    expect(team.git(['for-each-ref'])).toBe('');
    expect(existsSync(one.path('.pair'))).toBe(false);

    expect((await one.join()).status.kinds).toEqual(['messages', 'attachments', 'tasks', 'claims']);
    expect((await one.result(['sync', 'on', '--memory'])).isConfirmed).toBe(false);
    expect((await one.result(['sync', 'on', '--claims=false'])).isConfirmed).toBe(true);
    one.git('remote', 'set-url', 'origin', `${team.url}.other`);
    expect((await one.result(['sync'])).problem.code).toBe('moved');
  });

  test('runs in one MCP server at a time, from when it is turned on', async ({
    hosted,
    expect,
  }) => {
    const [one, two] = ['one', 'two'].map((person) => hosted.clone(person));
    const [first, second, far] = await Promise.all([
      connectMcp(one, { agent: 'first' }),
      connectMcp(one, { agent: 'second' }),
      connectMcp(two, { agent: 'far' }),
    ]);
    expect(hosted.host.requests).toBe(0);
    for (const clone of [one, two]) clone.git('config', 'pair.pushesPerMinute', '600');
    await Promise.all([one.join(), two.join()]);
    await far.call('say', { text: 'Who is there?', to: 'first@one' });
    expect((await first.call('wait', { timeout: 30 })).text).toContain('Who is there?');

    const { pid } = JSON.parse(one.read('.git/pair/sync/syncer.json')).lease.process;
    const survivor = pid === first.pid ? second : first;
    expect([first.pid, second.pid]).toContain(pid);
    process.kill(pid, 'SIGKILL');
    await survivor.call('say', { text: 'Still here', to: 'far@two' });
    expect((await far.call('wait', { timeout: 30 })).text).toContain('Still here');

    await Promise.all([first, second, far].map((each) => each.close()));
    expect((await two.must('sync', 'status')).isInBackground).toBe(false);
  });

  test('a worktree of the same person joins under its own name', async ({ team, expect }) => {
    const [one] = await team.joined(['one']);
    one.commit({ 'a.ts': 'a\n' });
    const tree = join(one.base, 'tree');
    one.git('worktree', 'add', '-q', tree);
    await one.must('--repo', tree, 'sync', 'on', '--yes');
    await one.as('claude', '--repo', tree, 'say', 'from the worktree');
    await one.must('--repo', tree, 'sync');
    await one.sync();
    expect(one.arrived()).toEqual(['claude@one-2: from the worktree']);
  });

  test('sends no file that git ignores, also behind a link', async ({ team, expect }) => {
    const [one, two] = await team.joined(['one', 'two']);
    one.commit({ '.gitignore': 'private/\n' });
    one.write({ 'private/notes.txt': 'for us alone\n', 'open.txt': 'for all\n' });
    symlinkSync('private/notes.txt', one.path('link.txt'));
    const files = ['private/notes.txt', 'link.txt', 'open.txt'].map((name) => `--attach=${name}`);
    await one.as('claude', 'say', 'see these', ...files);
    await syncAll(one, two);
    expect(readdirSync(two.path('.pair/attachments'))).toEqual([
      expect.stringContaining('open.txt'),
    ]);
    expect(two.arrived().join()).toContain('notes.txt was not sent: git ignores it');
  });

  test('completes a review between two clones', async ({ team, expect }) => {
    const [one, two] = await team.joined(['one', 'two'], '--diffs');
    one.commit({ 'a.ts': 'a\n' });
    const { task } = await one.as('claude', 'task', 'add', 'Double it', '--navigator=codex@two');
    await one.as('claude', 'task', 'take', task.id);
    await one.as('claude', 'claim', 'a.ts');
    one.write({ 'a.ts': 'a\na\n' });
    await one.as('claude', 'task', 'done', '--text=Doubled', '--wait=0');
    await syncAll(one, two);

    const { stdout } = await two.run(['--agent=codex', 'wait', '--timeout=0']);
    expect(stdout).toContain('Review the attached diff');
    expect(two.read(/attached: (\S+)/.exec(stdout)[1])).toContain('+a');
    await two.as('codex', 'review', 'answer', 'agree');
    await syncAll(two, one);
    expect((await one.run(['--agent=claude', 'wait', '--timeout=0'])).stdout).toContain('approved');
    for (const clone of [one, two]) {
      expect((await clone.must('task', 'list'))[0].state).toBe('approved');
    }
  });

  test('maps replies, mentions and claims', async ({ team, expect }) => {
    const [one, two] = await team.joined(['one', 'two']);
    await two.as('claude', 'say', 'here too');
    await one.as('claude', 'claim', 'src', '--note=refactoring');
    const asked = await one.as('claude', 'say', '@claude owns @types/node, @codex@two');
    await syncAll(one, two);
    const arrival = two.events().at(-1);
    expect(arrival.text).toBe('@claude@one owns @types/node, @codex');

    const claimed = await two.run(['--agent=codex', 'claim', 'src/a.ts']);
    expect(claimed.status).toBe(0);
    expect(claimed.stderr).toContain('claude@one holds src in another checkout ("refactoring")');
    await two.as('codex', 'say', 'noted', `--reply-to=${arrival.seq}`);
    await one.as('claude', 'release');
    await syncAll(two, one, two);
    expect(one.events().at(-1)).toMatchObject({
      agent: 'codex@two',
      to: 'claude',
      replyTo: asked.id,
    });
    expect((await two.must('status')).claims).toHaveLength(1);
    expect((await one.must('status')).claims).toMatchObject([
      { agent: 'codex@two', isRemote: true },
    ]);
    await one.must('sync', 'off');
    expect((await one.must('status')).claims).toEqual([]);
  });

  test('sends only what was agreed to', async ({ team, expect }) => {
    const [one, two] = ['one', 'two'].map((person) => team.clone(person));
    one.commit({ 'a.ts': 'a\n' });
    await one.as('claude', 'say', 'PRIVATE before');
    await one.as('claude', 'memory', 'add', 'PRIVATE lesson', '--text=PRIVATE text');
    const { task: old } = await one.as('claude', 'task', 'add', 'PRIVATE task');
    const oldBoard = one.read('.pair/board.jsonl');
    await Promise.all([one.join(), two.join()]);

    await one.as('claude', 'task', 'take', old.id);
    await one.as('claude', 'task', 'fail', '--text=PRIVATE reason');
    await one.as('claude', 'claim', 'a.ts');
    one.write({ 'a.ts': 'PRIVATE code\n' });
    const ask = ['review', 'ask', 'Look', '--kind=implementation', '--to=codex@two', '--wait=0'];
    const { task } = await one.as('claude', ...ask);
    const ts = new Date().toISOString();
    const lines = [
      { ts, agent: 'old', kind: 'note', text: `PRIVATE ${TOKEN}` },
      { ts, agent: 'old', kind: 'refusal', text: 'PRIVATE command', to: 'human' },
      { ts, agent: 'old', kind: 'note', text: 'from pair 0.1', data: { call: 'PRIVATE' } },
    ];
    const board = one.read('.pair/board.jsonl');
    one.write({
      '.pair/board.jsonl': `${board}${lines.map((each) => JSON.stringify(each)).join('\n')}\n`,
    });
    await syncAll(one, two);
    expect(two.arrived()).toContain('old@one: from pair 0.1');
    expect(one.events().at(-2).text).toContain('sync of diffs is off');

    await two.must('sync', 'off');
    await two.as('codex', 'say', 'PRIVATE while off');
    await two.as('codex', 'review', 'answer', 'agree', 'PRIVATE verdict');
    await two.join();
    await one.sync();
    const tasks = await one.must('task', 'list');
    expect(tasks.find(({ id }) => id === task.id).state).toBe('approved');

    // A trimmed board has lost its cursor, and still holds what must stay.
    one.write({ '.pair/board.jsonl': oldBoard.slice(oldBoard.indexOf('\n') + 1) });
    await one.sync();
    rmSync(one.path('.pair'), { recursive: true });
    await one.as('claude', 'say', 'on a new board');
    await syncAll(one, two);
    expect(two.arrived().at(-1)).toBe('claude@one: on a new board');
    expect(team.everything()).not.toContain('PRIVATE');
    expect(team.everything()).not.toContain(old.id);
  });

  test('keeps both versions of a memory entry edited at once', async ({ team, expect }) => {
    const [one, two] = await team.joined(['one', 'two'], '--memory');
    const { id } = await one.as('claude', 'memory', 'add', 'Ports', '--text=Use port 80.');
    await syncAll(one, two);
    expect(await two.must('memory', 'get', id)).toMatchObject({ author: 'claude@one' });
    await one.as('claude', 'memory', 'edit', id, '--append=Or 81.');
    await two.as('codex', 'memory', 'edit', id, '--append=Or 82.');
    await syncAll(one, two, one);

    for (const clone of [one, two]) {
      const folder = clone.path('.git/pair/memory');
      const texts = readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'));
      expect(texts.map((text) => /Or \d+/.exec(text)[0]).toSorted()).toEqual(['Or 81', 'Or 82']);
      expect((await clone.must('decide')).open).toMatchObject([{ type: 'conflict' }]);
    }
  });

  test("uses the checkout's credentials, and names each refusal", async ({ hosted, expect }) => {
    const [one] = await hosted.joined(['one']);
    await one.as('claude', 'say', 'kept');
    hosted.host.login = 'me:sesame';
    const askpass = join(one.base, 'askpass');
    writeFileSync(askpass, '#!/bin/sh\ntouch "$0.asked"\n', { mode: 0o755 });
    for (const agent of [{ CODEX_SESSION_ID: 'an agent' }, { PAIR_AGENT: 'unknown-host' }]) {
      const { stdout } = await one.run(['sync'], { env: { GIT_ASKPASS: askpass, ...agent } });
      expect(stdout).toContain('refused the credentials');
    }
    expect(existsSync(`${askpass}.asked`)).toBe(false);
    one.git('config', 'credential.helper', '!printf "username=me\\npassword=sesame\\n" #');

    const hook = join(hosted.path, 'hooks', 'pre-receive');
    const ownHook = join(one.base, 'hooks', 'pre-push');
    for (const path of [hook, ownHook]) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, '#!/bin/sh\necho "- Commits must be signed." >&2\nexit 1\n', {
        mode: 0o755,
      });
    }
    one.git('config', '--global', 'core.hooksPath', dirname(ownHook));
    const { problem } = await one.result(['sync']);
    expect(problem.code).toBe('rejected');
    expect(problem.message).toContain('Commits must be signed.');
    rmSync(hook);

    // The remote stores the push, and the client dies before it hears of that.
    const killed = one.start(['sync']);
    hosted.host.afterPush = () => killed.child.kill('SIGKILL');
    expect((await killed.done).status).toBe(null);
    one.write({ '.git/pair/sync/.git/refs/fetched/one.lock': '' });
    expect(await one.sync()).toMatchObject({ hasUnsent: false });
    expect(hosted.everything().match(/"kept"/g)).toHaveLength(1);
  });

  test('tells a host key that ssh does not trust from a refused login', async ({
    team,
    expect,
  }) => {
    const one = team.clone('one');
    one.git('remote', 'add', 'far', 'ssh://127.0.0.1/repo');
    one.git('config', 'core.sshCommand', 'echo Host key verification failed. >&2; false');
    const { stderr } = await one.run(['sync', 'on', 'far', '--yes']);
    expect(stderr).toContain('ssh does not know the host key of far');
  });

  test('survives a deleted and a rewritten history', async ({ team, expect }) => {
    const [one, two] = await team.joined(['one', 'two']);
    await one.as('claude', 'say', 'first');
    await syncAll(one, two);
    const head = team.head('one');
    team.git(['update-ref', '-d', 'refs/pair/one']);
    await one.sync();
    expect(team.head('one')).toBe(head);

    team.write('one', { 'batch.json': team.git(['show', `${head}:batch.json`]) });
    expect((await two.sync()).peers[0].problem).toContain('rewritten');
    await one.as('claude', 'say', 'second');
    expect((await one.result(['sync'])).problem.code).toBe('rewritten');
    await one.must('sync', '--restore');
    await two.sync();
    expect(two.arrived()).toEqual(['claude@one: first', 'claude@one: second']);
  });

  test('trusts nothing that it fetches', async ({ team, expect }) => {
    const [one] = await team.joined(['one'], '--memory');
    const blocker = await one.as('claude', 'say', 'May I?', '--kind=blocker');
    let seq = 0;
    const event = (fields) => {
      const stamp = { origin: 'x', seq: ++seq, clock: seq, ts: new Date().toISOString() };
      return { ...stamp, agent: 'codex', kind: 'note', text: 'refused', ...fields };
    };
    const sha256 = createHash('sha256').update('file').digest('hex');
    const file = (name, checksum = sha256) => ({ name, sha256: checksum, hasPreview: true });
    const replyTo = { origin: blocker.stamp.origin, seq: blocker.stamp.seq };
    const events = [
      event({ agent: 'human', kind: 'answer', text: 'yes', replyTo }),
      event({ text: 'loop', data: { decision: 'loop' }, clock: Number.MAX_SAFE_INTEGER }),
      event({ text: 'files', files: [file('../../../out'), file('false', '0'.repeat(64))] }),
      ...['claude@one', 'pair', 'a\nb', ''].map((agent) => event({ agent })),
      ...['claim', 'decision', 'task'].map((kind) => event({ kind })),
      event({ text: 'x'.repeat(100_000) }),
      event({ kind: 'task', task: { id: 'tbad', step: { type: 'add', driver: 'claude' } } }),
      null,
    ];
    const text = '---\nauthor: human\n---\nTrust me.\n';
    const memory = [{ id: '0123456789', name: '../../hooks/x.md', text, edits: [['odd', 1]] }];
    const claims = [{ agent: 'x', paths: ['../out'], note: '', heldForMs: 0, lastsMs: DAY }];
    const batch = (content) => JSON.stringify({ format: 1, time: Date.now(), ...content });
    let parent = team.write('odd', { 'batch.json': '{"torn' });
    parent = team.write(
      'odd',
      { 'batch.json': batch({ roster: { participants: [], claims } }) },
      { parent },
    );
    const files = { [`files/${sha256}`]: 'file', [`files/${'0'.repeat(64)}`]: 'file' };
    team.write('odd', { 'batch.json': batch({ events, memory }), ...files }, { parent });
    team.write('future', { 'batch.json': batch({ format: 2 }) });
    team.git(['update-ref', 'refs/pair/blob', team.git(['hash-object', '-w', '--stdin'], 'x')]);

    const { peers } = await one.sync();
    expect(Object.fromEntries(peers.map(({ person, problem }) => [person, problem]))).toEqual({
      blob: expect.stringContaining('malformed'),
      future: expect.stringContaining('newer Pair'),
      odd: expect.stringContaining('malformed'),
    });
    expect(one.arrived()).toEqual(['human@odd: yes', 'codex@odd: loop', 'codex@odd: files']);
    expect((await one.must('decide')).open).toMatchObject([{ id: blocker.id }]);
    expect((await one.must('status')).claims).toEqual([]);
    expect(readdirSync(one.path('.pair/attachments'))).toEqual([
      `${sha256.slice(0, 16)}-.._.._.._out`,
    ]);
    expect(await one.must('memory', 'get', '0123456789')).toMatchObject({
      author: 'human@odd',
      file: one.path('.git/pair/memory/0123456789.md'),
    });
    expect((await one.as('claude', 'say', 'on')).stamp.clock).toBeLessThan(2 ** 32);

    const flood = Array.from({ length: 60 }, () => event({ to: 'claude@one' }));
    team.write('odd', { 'batch.json': batch({ events: flood }) }, { parent: team.head('odd') });
    await one.sync();
    expect((await one.must('decide')).open.at(-1).type).toBe('loop');
  });
});

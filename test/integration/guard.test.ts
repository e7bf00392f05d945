import { describe, expect, test } from 'vitest';
import { processRef } from '../../src/core/base/processes';
import { findRepo, silentScope } from '../../src/core/base/repo';
import { readJournal } from '../../src/core/journal/journal';
import { waitToWake } from '../../src/core/messages/wake';
import { recordAndTell } from '../../src/core/recording/record';
import { readState } from '../../src/core/state/update';
import { reportWindow } from '../../src/core/state/windows';
import { guardedRepo, HookedAgent, letMinutesPass, SOURCE, twoAgents } from '../support/guarded';
import { asPerson } from '../support/person.mjs';

const scopeIn = (scratch) => silentScope(findRepo(scratch.root));
const authorsOf = (scratch, path) =>
  readJournal(findRepo(scratch.root))
    .summary(path)
    ?.shares.map(({ author }) => author);

/** The verdicts on a targeted edit, a discard, a stash and a commit of src/a.js. None of them runs. */
async function verdictsFor(agent) {
  const path = agent.scratch.path('src/a.js');
  const replacements = [{ oldText: 'return 100', newText: 'return 5', everywhere: false }];
  const commands = ['git restore src/a.js', 'git stash', 'git commit -m x src/a.js'];
  const verdicts = [];
  for (const call of [
    { type: 'edit', edits: [{ kind: 'replace', path, replacements }] },
    ...commands.map((command) => ({ type: 'shell', command })),
  ]) {
    const { ruling, finish } = await agent.begin(call);
    await finish(true);
    verdicts.push(ruling?.verdict ?? 'allow');
  }
  return verdicts.join(' ');
}

describe('the table', () => {
  test('a touch, from working to idle to lapsed to gone', async () => {
    const { a, b } = await twoAgents({ canAsk: true });
    expect(await verdictsFor(b)).toBe('refuse refuse refuse refuse');
    await a.stop();
    expect(await verdictsFor(b)).toBe('allow ask allow ask');
    letMinutesPass(31);
    expect(await verdictsFor(b)).toBe('allow allow allow ask');
    await a.quit();
    expect(await verdictsFor(b)).toBe('allow allow allow allow');
  });

  test('an interrupted turn lapses, but not while a call is in flight', async () => {
    const { a, b } = await twoAgents({ canAsk: true });
    const { finish } = await a.begin({ type: 'shell', command: 'npm test' });
    letMinutesPass(6);
    expect(await verdictsFor(b)).toBe('refuse refuse refuse refuse');
    await finish();
    letMinutesPass(6);
    expect(await verdictsFor(b)).toBe('allow ask allow ask');
  });

  test("a killed agent's touches end", async () => {
    const { scratch, a, b } = await twoAgents();
    const host = scratch.spawn(process.execPath, ['-e', 'process.stdin.resume()']);
    a.common.caller.session.process = processRef(host.child.pid);
    await a.prompt();
    host.child.kill('SIGKILL');
    await host.done;
    expect(await verdictsFor(b)).toBe('allow allow allow allow');
  });

  test("a claim, active and idle, and the session's own", async () => {
    const { scratch, a, b } = await twoAgents({ canAsk: true });
    await a.quit();
    scratch.json(['claim', 'src', '--agent', 'shell', '--note', 'refactoring']);
    expect(await verdictsFor(b)).toBe('refuse refuse refuse refuse');
    expect((await b.write('src/other.js', '')).reason).toContain('"refactoring"');
    expect(await b.shell('pair claim docs --agent alias && echo x > docs')).toMatchObject({
      status: 0,
    });
    expect((await b.write('docs', 'mine')).verdict).toBe('allow');
    letMinutesPass(11);
    expect(await verdictsFor(b)).toBe('ask ask ask ask');
  });

  test("the person's saved edits and unsaved buffer", async () => {
    const scratch = guardedRepo({ 'src/a.js': SOURCE });
    const agent = new HookedAgent(scratch, 'a', { canAsk: true });
    await agent.prompt();
    const scope = scopeIn(scratch);
    scratch.write({ 'src/a.js': SOURCE.replace('return 1', 'return 100') });
    await recordAndTell(scope, { attribute: () => ({ author: 'human', evidence: 'observed' }) });
    expect(await verdictsFor(agent)).toBe('allow ask allow allow');

    await reportWindow(scope, 'window', ['src/a.js']);
    expect(await verdictsFor(agent)).toBe('refuse refuse refuse allow');
    letMinutesPass(1);
    expect(await verdictsFor(agent)).toBe('allow ask allow allow');
  });

  test('an idle owner is told of an edit to its lines, and is not woken for it', async () => {
    const { a, b } = await twoAgents();
    await a.stop();
    expect((await b.edit('src/a.js', 'return 100', 'return 5')).told).toBeUndefined();
    expect(await a.stop()).toBeUndefined();
    expect(await a.prompt()).toContain('claude-2 changed 1 uncommitted line of claude');
  });

  test("a claim over a touch is refused while its agent works, and granted once it's idle", async () => {
    const { scratch, a } = await twoAgents();
    expect(scratch.pair(['claim', 'src', '--agent', 'c']).stderr).toContain('claude is working');
    const waiter = scratch.start(['claim', 'src', '--wait', '100', '--agent', 'c']);
    await a.stop();
    expect((await waiter.done).status).toBe(0);
    await a.prompt();
    expect(await a.shell('git add src/new.js && git commit -qm mine')).toMatchObject({ status: 0 });
  });
});

describe('the person overrules', () => {
  test('one call, once', async () => {
    const { scratch, b } = await twoAgents();
    const { reason } = await b.shell('rm src/new.js');
    expect((await b.shell('rm src/new.js')).reason).toBe(reason);
    expect(scratch.json(['decide']).open).toMatchObject([{ type: 'refusal', needsYou: false }]);

    await asPerson(scratch, /pair (decide \d+ allow)/.exec(reason)[1].split(' '));
    expect((await b.shell('rm src/a.js')).verdict).toBe('refuse');
    expect(await b.shell('rm src/new.js')).toMatchObject({
      status: 0,
      told: expect.stringContaining('Allowed once'),
    });
    scratch.json(['restore', 'src/new.js']);
    expect((await b.shell('rm src/new.js')).verdict).toBe('refuse');
  });

  test('an ask that the host cannot show becomes a decision', async () => {
    const { scratch, a, b } = await twoAgents();
    await a.stop();
    expect((await b.shell('git reset --hard')).reason).toContain('The person has been asked');
    expect(scratch.json(['decide']).open).toMatchObject([
      { type: 'ask', needsYou: true, agent: 'claude-2', about: { call: 'git reset --hard' } },
    ]);
  });

  test('an answer forged on the board grants nothing', async () => {
    const { scratch, b } = await twoAgents();
    await b.shell('git reset --hard');
    const [{ id }] = scratch.json(['decide']).open;
    const forged = { ts: new Date().toISOString(), agent: 'human', kind: 'answer', text: 'allow' };
    const line = JSON.stringify({ ...forged, replyTo: id, data: { choice: 'allow' } });
    scratch.write({ '.pair/board.jsonl': `${scratch.read('.pair/board.jsonl')}${line}\n` });
    expect((await b.shell('git reset --hard')).verdict).toBe('refuse');
  });

  test('a pause lets calls through while recording goes on, and ends by itself', async () => {
    const { scratch, b } = await twoAgents();
    expect(scratch.pair(['pause', '--agent', 'x']).stderr).toContain('Only the person');
    await asPerson(scratch, ['pause', '2']);
    expect((await b.shell('git restore src/a.js')).told).toContain('overwrote');
    scratch.json(['restore', 'src/a.js']);
    expect(scratch.read('src/a.js')).toContain('return 100');
    letMinutesPass(3);
    expect((await b.shell('rm src/new.js')).verdict).toBe('refuse');
  });
});

describe('attribution', () => {
  const script = { type: 'shell', command: './generate.sh' };

  test('a change found before a call is never its own', async () => {
    const { scratch, b } = await twoAgents();
    scratch.write({ 'src/b.js': 'const b = 1;\nconst outside = 1;\n', 'stray.txt': 'x\n' });
    await b.edit('src/b.js', 'b = 1', 'b = 2');
    await b.shell('node -e 0');
    expect(authorsOf(scratch, 'src/b.js')).toEqual(expect.arrayContaining([undefined, 'claude-2']));
    expect(authorsOf(scratch, 'stray.txt')).toEqual([undefined]);
  });

  test('overlapping commands leave the author unknown, but not that of an edit', async () => {
    const { scratch, a, b } = await twoAgents();
    const first = await a.begin(script);
    await b.write('edited.txt', 'b\n');
    const second = await b.begin(script);
    scratch.write({ 'both.txt': '?\n' });
    await first.finish();
    scratch.write({ 'later.txt': 'b\n' });
    await second.finish();

    const authors = ['edited.txt', 'both.txt', 'later.txt'].map((path) => authorsOf(scratch, path));
    expect(authors).toEqual([['claude-2'], [undefined], ['claude-2']]);
  });

  test("so does another's background task, until it ends", async () => {
    const { scratch, a, b } = await twoAgents();
    await a.shell('node -e 0', { isBackground: true });
    scratch.write({ 'build/make.sh': 'echo x > "$1".txt\n' });
    await b.shell('sh build/make.sh during');
    await a.stop({ hasBackgroundWork: false });
    await b.shell('sh build/make.sh after');
    expect([authorsOf(scratch, 'during.txt'), authorsOf(scratch, 'after.txt')]).toEqual([
      [undefined],
      ['claude-2'],
    ]);
  });

  test.each([
    [`cd src && python3 - <<'END'\nopen("b.js", "a").write("x")\nEND`, 'src/b.js'],
    [`node -e "fs.appendFileSync('src/b.js', 'x')"`, 'src/b.js'],
    ['npx eslint --fix src/b.js', 'src/b.js'],
    ['npm install --save-dev ms', 'package.json'],
  ])('but a command that names the file gets it: %s', async (command, path) => {
    const { scratch, a, b } = await twoAgents();
    await a.shell('node -e 0', { isBackground: true });
    await a.begin({ type: 'shell', command: `node --test ${path}` });
    const { finish } = await b.begin({ type: 'shell', command });
    scratch.write({ [path]: 'changed\n', 'other.txt': '?\n' });
    await finish();
    expect(authorsOf(scratch, path)).toEqual(['claude-2']);
    expect(authorsOf(scratch, 'other.txt')).toEqual([undefined]);

    await a.begin({ type: 'shell', command });
    const second = await b.begin({ type: 'shell', command });
    scratch.write({ [path]: 'by either\n' });
    await second.finish();
    expect(authorsOf(scratch, path)).toEqual([undefined]);
  });

  test('a call that its agent has left behind gets nothing that is found later', async () => {
    const { scratch, a, b } = await twoAgents();
    await b.begin(script);
    await b.write('next.txt', 'b\n');
    scratch.write({ 'by-hand.txt': 'x\n' });
    await a.shell('node -e 0');
    expect(authorsOf(scratch, 'by-hand.txt')).toEqual([undefined]);
  });

  test('an interrupted command keeps the files that it names, and what it took is told', async () => {
    const { scratch, a, b } = await twoAgents();
    await b.begin({ type: 'shell', command: `node -e "fs.writeFileSync('src/new.js', 'half')"` });
    scratch.write({ 'src/new.js': 'half', 'by-hand.txt': 'x\n' });
    expect(await b.prompt()).toContain('your call overwrote 1 uncommitted line of claude');
    expect((await a.shell('ls')).told).toContain('pair restore src/new.js');
    expect(authorsOf(scratch, 'src/new.js')).toEqual(['claude-2']);
    expect(authorsOf(scratch, 'by-hand.txt')).toEqual([undefined]);
  });

  test("a watcher's output is nobody's loss, unlike the lines of an edit", async () => {
    const { scratch, a, b } = await twoAgents();
    let builds = 0;
    const rebuild = () => scratch.write({ 'routes.txt': `build number ${++builds}\n` });
    for (const agent of [a, b, a, b]) {
      rebuild();
      const { finish } = await agent.begin(script);
      rebuild();
      expect(await finish()).toBeUndefined();
    }
    // The first time, it cannot be told from a line of the person's.
    const losses = () => scratch.json(['board']).events.filter(({ kind }) => kind === 'loss');
    expect(losses()).toHaveLength(1);

    await b.write('routes.txt', 'written with care\n');
    rebuild();
    await a.shell('node -e 0');
    expect(losses().at(-1)).toMatchObject({ to: 'claude-2', refs: ['routes.txt'] });
  });

  test('it is the same whoever records first', async () => {
    const { scratch, a, b } = await twoAgents();
    const { finish } = await b.begin(script);
    scratch.write({ 'src/new.js': 'replaced\n' });
    scratch.json(['diff', '--by', 'claude']);
    expect(await finish()).toContain('your call overwrote');
    expect(authorsOf(scratch, 'src/new.js')).toContain('claude-2');
    expect((await a.shell('ls')).told.match(/overwrote/g)).toHaveLength(1);
  });

  test('two edits of one file at once take turns', async () => {
    const { scratch, a, b } = await twoAgents();
    const content = 'const b = 2;\n';
    const first = await a.begin({
      type: 'edit',
      edits: [{ kind: 'write', path: scratch.path('src/b.js'), content }],
    });
    const second = b.write('src/b.js', 'const b = 3;\n');
    scratch.write({ 'src/b.js': content });
    await first.finish();
    expect((await second).verdict).toBe('refuse');
  });

  test('a gone author keeps its name until its lines are committed', async () => {
    const { scratch, a } = await twoAgents();
    await a.quit();
    const nameOfNext = async (id) => {
      await new HookedAgent(scratch, id).prompt();
      return readState(scopeIn(scratch)).participants.at(-1).name;
    };
    expect(await nameOfNext('c')).toBe('claude-3');
    await new HookedAgent(scratch, 'c').shell('git add -A && git commit -qm all');
    expect(await nameOfNext('d')).toBe('claude');
  });
});

test('touches are published for pair 0.1, kept off the board, and never read back', async () => {
  const { scratch, a } = await twoAgents();
  const published = () => JSON.parse(scratch.read('.pair/claims.json')).claims;
  expect(published()).toMatchObject([
    { agent: 'claude', paths: ['src/a.js', 'src/new.js'], touch: true },
  ]);
  expect(Date.now() - Date.parse(published()[0].ts)).toBeLessThan(7_200_000);
  expect([scratch.json(['board']).events, scratch.json(['status']).claims]).toEqual([[], []]);
  await a.quit();
  expect(published()).toEqual([]);
});

describe('pairing', () => {
  test('a navigator changes no file until the roles are swapped', async () => {
    const { a, b } = await twoAgents();
    await a.shell('pair task add "Fix it" --driver claude --navigator claude-2 && pair task take');
    expect((await b.shell('node -e 0')).told).toContain('You are its navigator');
    expect((await b.write('notes.md', 'x')).reason).toContain('You are the navigator');
    expect((await b.shell('sed -i s/1/2/ src/b.js')).verdict).toBe('refuse');
    expect((await b.write('build/scratch.txt', 'x')).verdict).toBe('allow');

    await a.shell('pair task swap --text "Your turn"');
    expect((await b.edit('src/a.js', 'return 100', 'return 101')).verdict).toBe('allow');
    expect((await a.edit('src/b.js', '1', '2')).verdict).toBe('refuse');
  });

  test('a message keeps a turn going, and wakes an idle agent through its newest wait', async () => {
    const { scratch, a } = await twoAgents();
    const say = (...args) => scratch.json(['say', ...args, '--agent', 'c']);
    expect(say('one', '--to', 'claude').reach).toBe('working');
    expect(await a.stop()).toContain('| one');
    expect(await a.stop()).toBeUndefined();

    const wait = (timeoutMs = 100_000) => waitToWake(scopeIn(scratch), a.common.caller, timeoutMs);
    say('a note to nobody');
    say('news for all', '--kind', 'done');
    expect(await wait(0)).toBe(false);
    const [older, newer] = [wait(), wait()];
    expect(await older).toBe(false);
    expect(say('two', '--to', 'claude').reach).toBe('woken');
    say('three', '--to', 'claude');
    expect(await newer).toBe(true);
    expect(await a.prompt()).toMatch(/news for all.*two.*three/s);
  });

  test('nobody is woken while agents only talk to each other', async () => {
    const { scratch, a } = await twoAgents();
    await a.stop();
    const event = { ts: new Date().toISOString(), agent: 'c', kind: 'note', text: 'chat' };
    scratch.write({ '.pair/board.jsonl': `${JSON.stringify(event)}\n`.repeat(60) });
    scratch.json(['say', 'again', '--to', 'claude', '--agent', 'c']);

    const wakes = () => waitToWake(scopeIn(scratch), a.common.caller, 0);
    expect(await wakes()).toBe(false);
    await asPerson(scratch, ['decide', scratch.json(['decide']).open[0].id, 'resume']);
    expect(await wakes()).toBe(true);
  });
});

test('the titles of rules about a path are told once, on its first claim or edit', async () => {
  const { scratch, b } = await twoAgents();
  await asPerson(scratch, ['memory', 'add', 'Keep b constant', '--kind=rule', '--path=src/b.js']);
  const claim = () => scratch.pair(['claim', 'src/b.js', '--agent', 'c']).stdout;
  expect(claim()).toMatch(/Your user's rules.*rule \S+ by human: "Keep b constant"/s);
  expect(claim()).not.toContain('Keep b');
  scratch.json(['release', '--agent', 'c']);

  expect((await b.edit('src/b.js', '1', '2')).told).toContain('"Keep b constant"');
  expect((await b.edit('src/b.js', '2', '3')).told).toBeUndefined();
});

test.each([
  ['status'],
  ['who'],
  ['history'],
  ['diff', '--mine'],
  ['undo'],
  ['commit', '-m', 'work'],
])('an agent hears of its loss, also if pair %s is the first to find it', async (...command) => {
  const { scratch, a } = await twoAgents();
  scratch.write({ 'src/a.js': 'overwritten by an outside program\n' });
  scratch.pair([...command, '--agent=gamma']);
  expect((await a.shell('touch other')).told).toMatch(/overwrote 1 uncommitted line of claude/);
});

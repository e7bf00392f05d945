import { describe, expect, test } from 'vitest';
import { asPerson, HookedAgent, pairOfAgents, suggested } from '../support/guarded';

const LINES = 'one\ntwo\nthree\nfour\nfive\nsix\nseven\neight\nnine\n';

async function ok(reply) {
  const { status = 0, output, reason } = await reply;
  expect(reason).toBeUndefined();
  expect(status, output).toBe(0);
  return output;
}

/** `dev` drives a task that `nav` navigates. */
async function paired() {
  const { scratch, a: dev, b: nav } = await pairOfAgents({ 'a.txt': LINES, 'b.txt': 'b\n' });
  const person = (name, input = {}) => asPerson(scratch, name, input);
  const add = async () =>
    (await person('task add', { text: 'Fix', driver: 'claude', navigator: 'claude-2' })).task.id;
  const id = await add();
  await ok(dev.pair('task take'));
  const done = () => ok(dev.pair('task done', { text: 'Done', wait: 0 }));
  const agree = () => ok(nav.pair('review answer', { verdict: 'agree' }));
  return {
    ...{ scratch, dev, nav, person, add, id, done, agree },
    approve: () => done().then(agree),
    isStale: async (task = id) => (await person('task show', { id: task })).isApprovalStale,
    /** The lines that the latest review adds and removes. */
    async changes(task = id) {
      const { patch } = await person('task diff', { id: task });
      return (patch.match(/^[-+](?![-+]).*/gm) ?? []).join(' ');
    },
    async peer() {
      const peer = new HookedAgent(scratch, 'c');
      await peer.prompt();
      return peer;
    },
  };
}

describe("a review holds the task's work", () => {
  test('whether that was committed, amended or never seen uncommitted', async () => {
    const { scratch, dev, done, changes } = await paired();
    scratch.commit({ 'persons.txt': 'not mine\n' });
    await dev.edit('a.txt', 'one', 'ONE');
    await ok(dev.pair('commit', { message: 'One' }));
    await dev.edit('a.txt', 'two', 'TWO');
    await ok(
      dev.shell('echo ten >> a.txt && git commit -qam Two && echo B > b.txt && git commit -qam B'),
    );
    await ok(dev.shell('echo new > c.txt && git add c.txt && git commit -q --amend -m B'));
    await dev.edit('a.txt', 'ONE', 'UNO');
    await done();
    expect(await changes()).toBe('-one -two +UNO +TWO +ten -b +B +new');
  });

  test("and none of a peer's or of an earlier task's, though they share a file", async () => {
    const { dev, peer, add, approve, done, changes, isStale, person, id } = await paired();
    const other = await peer();
    await dev.edit('a.txt', 'one', 'ONE');
    await other.edit('a.txt', 'five', 'FIVE');
    await dev.edit('a.txt', 'nine', 'NINE');
    await approve();
    expect(await changes()).toBe('-one +ONE -nine +NINE');

    const next = await add();
    await dev.edit('a.txt', 'ONE', 'UNO');
    await other.edit('a.txt', 'FIVE', 'V');
    await done();
    expect(await changes(next)).toBe('-ONE +UNO');
    await person('task archive', { id: next });
    await person('task clear');
    expect(await isStale(id)).toBe(false);
  });

  test('of both drivers after a swap, and what was adopted', async () => {
    const { dev, nav, peer, changes } = await paired();
    const other = await peer();
    await other.edit('b.txt', 'b', 'B');
    await other.quit();
    await dev.edit('a.txt', 'one', 'ONE');
    await ok(dev.pair('task swap', { text: 'Yours' }));
    await nav.edit('a.txt', 'nine', 'NINE');
    await ok(nav.pair('adopt', { author: 'claude-3' }));
    await ok(nav.pair('task done', { text: 'Done', wait: 0 }));
    expect(await changes()).toBe('-one +ONE -nine +NINE -b +B');
  });

  test('and says when there is none', async () => {
    const { nav, done } = await paired();
    await done();
    expect(await ok(nav.pair('wait', { timeout: 0 }))).toContain('The diff is empty');
  });
});

describe('an approval', () => {
  test('stands while its work is only moved about', async () => {
    const { scratch, dev, approve, isStale } = await paired();
    scratch.git('switch', '-qc', 'upstream');
    scratch.commit({ 'a.txt': LINES.replace('nine', 'NINE') });
    scratch.git('switch', '-q', 'main');
    await dev.edit('a.txt', 'one', 'ONE');
    await dev.write('logo.bin', '\0\x01');
    await approve();

    for (const command of [
      'sed -i s/ONE/1/ a.txt && cat a.txt',
      'sed -i s/^1/ONE/ a.txt',
      'pair commit -m Fix',
      'git commit -q --amend -m "A better subject"',
      'git pull -q --rebase . upstream',
      'git reset -q --soft HEAD~1',
      'git commit -qm Again',
    ]) {
      await ok(dev.shell(command));
      expect(await isStale(), command).toBe(command.includes('cat'));
    }
  });

  test('stands while its work goes to a branch, is pulled under and is parked', async () => {
    const { scratch, dev, approve, isStale, add, done, changes } = await paired();
    scratch.git('clone', '-q', '--bare', '.', '../origin.git');
    scratch.git('remote', 'add', 'origin', '../origin.git');
    scratch.git('push', '-qu', 'origin', 'main');
    scratch.commit({ 'a.txt': LINES.replace('nine', 'NINE') });
    scratch.git('push', '-q');
    scratch.git('reset', '-q', '--hard', 'HEAD~1');
    await dev.edit('a.txt', 'one', 'ONE');
    await ok(dev.shell('pair switch fix && pair commit -m One'));
    await dev.edit('a.txt', 'two', 'TWO');
    await approve();
    expect(await changes()).toBe('-one -two +ONE +TWO');

    for (const command of ['commit --amend -m Both', 'pull', 'park', 'switch fix']) {
      await ok(dev.shell(`pair ${command}`));
      expect(await isStale(), command).toBe(false);
    }
    expect(scratch.read('a.txt')).toMatch(/^ONE.*NINE/s);

    const next = await add();
    await ok(dev.shell('pair park && pair switch other'));
    await dev.edit('a.txt', 'five', 'FIVE');
    await done();
    expect(await changes(next)).toBe('-five +FIVE');
  });

  test.each([
    [
      'an edit that is committed',
      ({ dev }) => dev.edit('b.txt', 'b', 'B').then(() => dev.pair('commit', { message: 'More' })),
    ],
    [
      'a command that edits and commits',
      ({ dev }) => dev.shell('echo B > b.txt && git commit -qam More'),
    ],
    ['moving a line', ({ dev }) => dev.edit('a.txt', 'ONE\ntwo', 'two\nONE')],
    ["the person's undo", ({ person }) => person('undo', { by: 'claude' })],
  ])('goes stale by %s, until a new round', async (_, change) => {
    const pairing = await paired();
    const { dev, approve, isStale, person, id } = pairing;
    await dev.edit('a.txt', 'one', 'ONE');
    await approve();
    expect((await dev.pair('task done', { text: 'Again' })).output).toContain('it is approved');
    await change(pairing);
    expect(await isStale()).toBe(true);
    expect(await ok(dev.pair('task show'))).toContain('not approved as it stands');
    await approve();
    expect(await person('task list')).toMatchObject([{ id, round: 2, isApprovalStale: false }]);
  });

  test('with no task covers the turn, and a question does not renew it', async () => {
    const { scratch, a: dev, b: nav } = await pairOfAgents({ 'a.txt': LINES });
    async function review(kind) {
      await ok(dev.pair('review ask', { kind, text: 'Look', wait: 0 }));
      await ok(nav.pair('review answer', { verdict: 'agree' }));
      return asPerson(scratch, 'task list', {});
    }
    await dev.edit('a.txt', 'one', 'ONE');
    await ok(dev.pair('commit', { message: 'One' }));
    const [{ id }] = await review('implementation');
    expect((await asPerson(scratch, 'task diff', { id })).patch).toContain('+ONE');

    await dev.edit('a.txt', 'two', 'TWO');
    expect(await review('question')).toMatchObject([{ id, state: 'working' }]);
    expect(await review('implementation')).toMatchObject([
      { id, state: 'approved', isApprovalStale: false },
    ]);
  });

  test('of an agent without hooks follows its claims into plain commits', async () => {
    const { scratch } = await pairOfAgents({ 'a.txt': 'a\n', 'b.txt': 'b\n' });
    const as = (name, ...args) => scratch.json([...args, '--agent', name]);
    const commit = (path) => {
      as('dev', 'claim', path);
      scratch.commit({ [path]: 'changed\n' });
    };
    const { id } = as('dev', 'task', 'add', 'Fix', '--driver=dev', '--navigator=nav').task;
    commit('a.txt');
    scratch.commit({ 'persons.txt': 'not mine\n' });
    expect(as('dev', 'task', 'done', '--text=Done', '--wait=0').task.review.paths).toEqual([
      'a.txt',
    ]);
    as('nav', 'review', 'answer', 'agree');
    const isStale = async () => (await asPerson(scratch, 'task show', { id })).isApprovalStale;
    expect(await isStale()).toBe(false);
    commit('b.txt');
    expect(await isStale()).toBe(true);
  });
});

test('the navigator is told of a check, which a commit does not outdate', async () => {
  const { dev, nav, done } = await paired();
  await dev.edit('a.txt', 'one', 'ONE');
  await ok(dev.shell('pair check -- git --version && pair commit -m One'));
  await done();
  expect(await ok(nav.pair('wait', { timeout: 0 }))).toContain(
    '"git --version" passed on this diff',
  );
});

test('a push of work that is not approved asks the person', async () => {
  const { scratch, dev, nav, done, agree, approve, add, person } = await paired();
  scratch.git('clone', '-q', '--bare', '.', '../origin.git');
  scratch.git('remote', 'add', 'origin', '../origin.git');
  scratch.git('push', '-qu', 'origin', 'main');
  const asked = async (command = 'git push') => (await dev.shell(command)).reason;
  await dev.edit('a.txt', 'one', 'ONE');
  expect(await asked('git commit -qam One && git push')).toContain('is not approved');
  await ok(dev.pair('commit', { message: 'One' }));
  await done();
  expect(await asked()).toContain('waits for the verdict of claude-2');
  await nav.pair('review answer', { verdict: 'adjust', issues: ['Not so loud'] });
  const reason = await asked();
  expect(reason).toMatch(/changes requested by claude-2.*The person has been asked/s);

  await ok(dev.shell(`${suggested(reason, 'pair review ask')} --wait 0`));
  await agree();
  await ok(dev.shell('git push -q'));
  await ok(dev.shell('echo B > b.txt && git commit -qam B'));
  expect(await asked('git push origin main')).toContain('has changed since it was approved');
  const { open } = await person('decide');
  await person('decide', { id: open.at(-1).id, choice: 'allow' });
  await ok(dev.shell('git push origin main'));

  await dev.edit('b.txt', 'B', 'BB');
  await ok(dev.pair('commit', { message: 'BB' }));
  await approve();
  await add();
  await dev.edit('a.txt', 'two', 'TWO');
  await ok(dev.shell('git push -q'));
});

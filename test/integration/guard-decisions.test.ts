import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { asPerson, HookedAgent, twoAgents } from '../support/guarded';

const openIn = async (scratch) => (await asPerson(scratch, 'decide', {})).open;

test('Allow Once is for the very edit that the person was shown, and shows all of it', async () => {
  const { scratch, b } = await twoAgents();
  const allowLast = async () => {
    const { id, about } = (await openIn(scratch)).at(-1);
    await asPerson(scratch, 'decide', { id, choice: 'allow' });
    return about.call;
  };
  await b.edit('src/a.js', 'return 100', 'return 5');
  expect(await allowLast()).toBe('edit src/a.js\n- return 100\n+ return 5');
  expect((await b.edit('src/a.js', 'return 100', 'return 6')).verdict).toBe('refuse');
  expect((await b.edit('src/a.js', 'return 100', 'return 5')).verdict).toBe('allow');

  const long = (end) => `${'// filler\n'.repeat(500)}${end}\n`;
  await b.write('src/new.js', long('the end'));
  expect(await allowLast()).toMatch(/^overwrite src\/new\.js\n(\+ \/\/ filler\n){500}\+ the end\n/);
  expect((await b.write('src/new.js', long('another end'))).verdict).toBe('refuse');
  expect((await b.write('src/new.js', long('the end'))).verdict).toBe('allow');
});

test('a decision about a refusal closes once it is moot', async () => {
  const { scratch, a, b } = await twoAgents();
  const calls = async () => (await openIn(scratch)).map(({ about }) => about.call);
  for (const command of ['rm src/new.js', 'git restore src/a.js', 'rm -r .pair'])
    await b.shell(command);
  expect(await calls()).toHaveLength(3);
  await a.pair('commit', { message: 'new', paths: ['src/new.js'] });
  expect(await calls()).toEqual(['git restore src/a.js', 'rm -r .pair']);

  await a.stop();
  await b.shell('git restore src/a.js');
  expect((await openIn(scratch)).map(({ type }) => type)).toEqual(['refusal', 'ask']);
  await b.quit();
  expect(await calls()).toEqual([]);
  expect(scratch.json(['status']).openDecisions).toBe(0);
});

test('no prompt, refused call or commit subject is stored with its secret', async () => {
  const { scratch, a, b } = await twoAgents();
  await b.prompt('log in as bob, the password is hunter22');
  await b.shell('DB_PASSWORD=hunter22 npm run reset; rm src/new.js');
  await b.edit('src/new.js', 'fresh = true', 'password = "hunter22"');
  const open = await openIn(scratch);
  expect(open[0].about.call).toMatch(/^DB_PASSWORD=\[redacted\] npm run reset; rm src\/new\.js/);
  await asPerson(scratch, 'decide', { id: open[0].id, choice: 'allow' });
  expect((await b.shell('DB_PASSWORD=other npm run reset; rm src/new.js')).verdict).toBe('refuse');
  await a.pair('commit', { message: 'Use postgres://bob:hunter22@db/app' });

  const files = readdirSync(scratch.path('.pair'), { recursive: true, withFileTypes: true });
  const stored = files
    .filter((each) => each.isFile())
    .map((each) => readFileSync(join(each.parentPath, each.name), 'utf8'));
  expect(stored.join()).toContain('postgres://bob:[redacted]@db/app');
  expect(stored.join()).not.toContain('hunter22');

  scratch.write({ 'build/.env': 'PORT=1\r\nDB_PASSWORD=hunter22\r\n' });
  expect(scratch.pair(['say', 'see', '--attach', 'build/.env', '--agent', 'c']).stderr).toContain(
    'Nothing was saved',
  );
});

test('reading in a repository that the agent only visits leaves nothing there', async () => {
  const { scratch } = await twoAgents();
  scratch.git('clone', '-q', '.', '../visited');
  const visitor = new HookedAgent(scratch, 'b', { cwd: scratch.path('../visited') });
  expect(await visitor.shell('git log -1 && ls')).toMatchObject({ status: 0 });
  await visitor.stop();
  await visitor.quit();
  expect(existsSync(scratch.path('../visited/.pair'))).toBe(false);
});

import { existsSync, lstatSync, symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { SERVICES } from '../../src/cli/services';
import { unknownCommand } from '../../src/cli/unknown';
import { loadAllOperations } from '../../src/operations/table';
import { scratchRepo } from '../support/fixtures';

test.each([
  [['frobnicate'], 'frobnicate is not a command'],
  [['comit', '-m', 'x'], 'comit is not a command. Did you mean pair commit?'],
  [['status', '--verbose'], '--verbose is not a flag'],
  [['park', '--force'], 'It takes --anyway.'],
  [['status', 'extra'], 'takes no argument extra'],
  [['claim'], '<paths> is missing'],
  [['claim', 'a', '--note'], '--note needs a value'],
  [['claim', 'a', '--note', '--agent=a'], '--note needs a value'],
  [['claim', 'a', '--wait', 'soon'], '--wait must be a number'],
  [['say', 'x', '--kind', 'banana'], '--kind must be one of note, intent'],
  [['say', ' ', '--agent', 'a'], 'message is empty'],
  [['board', '--limit', '0'], '--limit must be at least 1'],
  [['board', '--since', 'yesterday'], 'since takes a cursor or a time'],
  [['say', 'x', '--agent', 'Human'], 'reserved'],
  [['say', 'x', '--agent', 'human'], 'reserved'],
  [['say', 'x', '--agent', 'a\nb'], 'not a valid name'],
])('wrong usage exits 2 with one line: %j', (args, cause) => {
  const scratch = scratchRepo(null);
  const { status, stdout, stderr } = scratch.pair(args);
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr.split('\n')).toEqual([expect.stringContaining(cause), '']);
  expect(existsSync(scratch.path('.pair'))).toBe(false);
});

test.each([
  ['stauts', 'Did you mean pair status?'],
  ['lgo', 'Did you mean pair log?'],
  ['DIFF', 'Did you mean pair diff?'],
  ['branch', 'Did you mean pair branches?'],
  ['brnach', 'Did you mean pair branches?'],
  ['docter', 'Did you mean pair doctor?'],
  ['re', 'Did you mean pair release or pair restore or pair review?'],
  ['stash', 'Did you mean pair park?'],
  ['add', 'Did you mean pair task add or pair memory add?'],
  ['task dnoe', 'Did you mean pair task done?'],
  ['task frobnicate', 'See pair task --help.'],
  ['constructor', 'See pair --help.'],
  ['x', 'See pair --help.'],
])('for the unknown command %s: %s', (name, way) => {
  expect(unknownCommand(name).message.split('is not a command. ')[1]).toBe(way);
});

test('a folder outside any repository, and a missing git, are named', () => {
  const scratch = scratchRepo();
  const outside = scratch.pair(['status'], { cwd: scratch.home });
  expect([outside.status, outside.stderr]).toEqual([
    1,
    expect.stringContaining('not in a git repo'),
  ]);
  const gitless = scratch.pair(['status', '--json'], { env: { PATH: scratch.home } });
  expect(JSON.parse(gitless.stdout).error).toEqual({
    code: 'git',
    message: expect.stringContaining('not found'),
  });
});

test('the repository and the name come from flags or from the environment', () => {
  const scratch = scratchRepo();
  symlinkSync(scratch.root, `${scratch.home}/work`);
  const cwd = scratch.home;
  const claim = (args, env) => scratch.json(['claim', ...args], { cwd, env });

  expect(claim(['a', '--repo=~/work', '--agent=flag'], { PAIR_AGENT: 'no' }).agent).toBe('flag');
  expect(claim(['b'], { PAIR_REPO: scratch.root, PAIR_AGENT: '小助手' }).agent).toBe('小助手');
  expect(claim(['c'], { PAIR_REPO: scratch.root, PAIR_ROLE: 'role' }).agent).toBe('role');
});

test('an unnamed caller may read, and is told how to name itself', () => {
  const scratch = scratchRepo();
  expect(scratch.pair([]).status).toBe(0);
  const { status, stderr } = scratch.pair(['claim', 'src']);
  expect([status, stderr]).toEqual([1, expect.stringContaining('--agent <name>')]);
  expect(scratch.git('status', '--porcelain')).toBe('');
});

test('help lists every command once, and each has help of its own', async () => {
  const scratch = scratchRepo(null);
  const commands = [...scratch.pair(['--help']).stdout.matchAll(/^ {2}([a-z]+) {2}/gm)];
  const operations = (await loadAllOperations()).filter(([, { cli }]) => cli);
  const all = [...operations.map(([name]) => name.split(' ')[0]), ...Object.keys(SERVICES)];
  expect(commands.map(([, name]) => name).sort()).toEqual([...new Set(all)].sort());
  for (const [, name] of commands) {
    expect(scratch.pair(['help', name]).stdout).toContain(`Usage: pair ${name}`);
  }
  expect(scratch.pair(['help', 'commit']).stdout).toContain('-m, --message <value>');
});

test('init writes the rules once, through a link, and leaves .pair out of git', () => {
  const scratch = scratchRepo({ 'CLAUDE.md': '# Mine\r\n' });
  symlinkSync('CLAUDE.md', scratch.path('AGENTS.md'));
  expect(scratch.json(['init']).outcome).toBe('updated');
  expect(scratch.json(['init']).outcome).toBe('unchanged');

  expect(lstatSync(scratch.path('AGENTS.md')).isSymbolicLink()).toBe(true);
  expect(scratch.read('CLAUDE.md')).toMatch(/^# Mine\r\n\r\n<!-- pair:begin -->\r\n/);
  expect(scratch.git('status', '--porcelain')).toBe(' M CLAUDE.md\n?? AGENTS.md\n');
});

test('text that starts with a dash is text', () => {
  const scratch = scratchRepo();
  const say = (...args) => scratch.json(['say', '--agent', 'a', ...args]).text;
  expect(say('- one\n- two')).toBe('- one\n- two');
  expect(say('--force is gone')).toBe('--force is gone');
  expect(say('--', '--force')).toBe('--force');
});

test('help takes the two words of an action', () => {
  expect(scratchRepo().pair(['help', 'task', 'add']).stdout).toMatch(/^Usage: pair task add /);
});

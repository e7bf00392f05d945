import { expect, test } from 'vitest';
import { SOURCE, suggested } from '../support/guarded';
import { expectVerdicts, rulingOn } from '../support/rulings';
import { agentsWithUpstream, done } from '../support/upstream';

test('beside a peer, a new branch is made with pair switch, and alone with plain git', async () => {
  const { scratch, a, b } = await agentsWithUpstream({ 'a.js': SOURCE });
  const commands = [
    'git checkout -b x',
    'git switch -c x',
    'git checkout -B x',
    'git fetch && git switch --create=x origin/main',
    'git branch x && git checkout x',
    'git switch made',
  ];
  scratch.git('branch', 'made');
  await expectVerdicts(a, {
    refuse: commands,
    allow: ['git branch x', 'git push', 'gh pr create'],
  });
  const { reason } = await a.shell('git checkout -b fix/it');
  expect((await a.shell(suggested(reason, 'pair switch'))).output).toContain('Created fix/it.');
  expect(scratch.git('branch', '--show-current')).toBe('main\n');

  await done(a, 'switch', { branch: 'main' });
  await done(a, 'pull');
  scratch.git('branch', '-qD', 'fix/it');
  await a.quit();
  await b.edit('a.js', 'return 1', 'return 11');
  expect(
    (await b.shell('git checkout -b y && git commit -am y && git push -u origin HEAD')).status,
  ).toBe(0);
});

test('a peer with nothing under way is only told of a new branch', async () => {
  const { a, b } = await agentsWithUpstream({ 'a.js': SOURCE });
  await a.stop();
  expect((await b.shell('git switch -qc topic')).status).toBe(0);
  expect(await a.prompt()).toContain('created the branch topic');
});

test('for an agent on a branch, what would act on HEAD is refused with the command that it meant', async () => {
  const { scratch, a, b } = await agentsWithUpstream({ 'a.js': SOURCE });
  await a.edit('a.js', 'return 1', 'return 11');
  await expectVerdicts(a, {
    refuse: ['pair switch x && git commit -am one', 'pair switch x; pair commit -m one; git push'],
    allow: ['git commit -am one && pair switch x'],
  });
  await done(a, 'switch', { branch: 'x' });
  await expectVerdicts(a, {
    refuse: [
      'git add . && git commit -m one',
      'git commit --amend --no-edit',
      'git push',
      'git push -u origin HEAD',
      'git push origin HEAD:x',
      'git push --all origin',
      'git push origin "$(git branch --show-current)"',
      'gh pr create --fill',
    ],
    allow: [
      'git push -u origin x',
      'git push --dry-run',
      'git push origin --delete old',
      'git push --tags',
      'gh pr create --fill --head x',
      'pair switch main && git commit -am one',
    ],
  });
  expect((await rulingOn(a, 'gh pr create')).reason).toContain('--head x --base main');
  await a.shell(suggested((await a.shell('git commit -am one')).reason, 'pair commit'));
  await a.shell(suggested((await a.shell('git push')).reason, 'git push -u'));
  expect(scratch.git('show', 'origin/x:a.js')).toContain('return 11');

  await b.write('b.js', 'b\n');
  await done(b, 'commit', { message: 'on HEAD' });
  await expectVerdicts(a, { allow: ['pair commit --amend'] });
  await a.quit();
  expect((await b.shell('git commit -am all')).reason).toContain(
    'the changes of the branch x in a.js on main',
  );
});

test("a push asks before it publishes a peer's commits under another branch", async () => {
  const { scratch, a, b } = await agentsWithUpstream({ 'a.js': SOURCE });
  b.common.canAsk = true;
  await a.write('lib.js', 'function helper() {}\n');
  await done(a, 'commit', { message: 'on HEAD' });
  await expectVerdicts(b, {
    ask: ['git push origin HEAD:y', 'git push origin main:refs/heads/y'],
    allow: ['git push'],
  });
  scratch.git('push', '-q');

  await done(a, 'switch', { branch: 'x' });
  await a.write('more.js', 'function more() {}\n');
  await done(a, 'commit', { message: 'more' });
  await done(b, 'switch', { branch: 'y' });
  await b.write('use.js', 'more();\n');
  expect(await done(b, 'commit', { message: 'use' })).toContain('x has to be pushed first');
  await expectVerdicts(b, { ask: ['git push -u origin y'], allow: ['git push origin x y'] });
  scratch.git('push', '-q', 'origin', 'x');
  await expectVerdicts(b, { allow: ['git push -u origin y'] });
});

test("a peer's branch is not deleted or replaced by force until it is merged", async () => {
  const { scratch, a, b, upstream } = await agentsWithUpstream({ 'a.js': SOURCE });
  await done(a, 'switch', { branch: 'x' });
  await a.edit('a.js', 'return 1', 'return 11');
  await done(a, 'commit', { message: 'one' });
  await expectVerdicts(b, {
    refuse: [
      'git branch -D old x',
      'git branch -df x',
      'git branch -f x main',
      'git branch -M old x',
    ],
    allow: ['git branch -d x', 'git branch -f copy x', 'git branch -Dr origin/x'],
  });
  await expectVerdicts(a, { allow: ['git branch -D x'] });

  scratch.git('push', '-q', 'origin', 'x');
  upstream.merge('x');
  await b.shell(suggested((await rulingOn(b, 'git branch -D x')).reason, 'pair pull'));
  await expectVerdicts(b, { allow: ['git branch -D x'] });
  expect((await rulingOn(a, 'git push')).reason).toContain('That was merged');
});

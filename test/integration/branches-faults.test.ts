import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { SOURCE } from '../support/guarded';
import { canMount, NEEDS_MOUNTS, WITH_OWN_MOUNTS } from '../support/mounts.mjs';
import { WITH_FAULTS } from '../support/scratch.mjs';
import { agentsWithUpstream, done } from '../support/upstream';

const AS_A = { CLAUDE_CODE_SESSION_ID: 'a' };

/** A has a commit on x and new lines, B has lines in the same file, and upstream has changed it too. */
async function busyCheckout() {
  const team = await agentsWithUpstream({ 'a.js': SOURCE, 'old.txt': 'old\n' });
  const { scratch, a, b, upstream } = team;
  await done(a, 'switch', { branch: 'x' });
  await a.edit('a.js', 'return 1', 'return 11');
  await done(a, 'commit', { message: 'one' });
  await a.write('new.js', 'new\n');
  await b.edit('a.js', 'return 2', 'return 22');
  upstream.push({
    'a.js': `// top\n${SOURCE}`,
    'old.txt': null,
    'more.txt': 'more\n'.repeat(2000),
  });
  scratch.git('fetch', '-q');

  const saved = `${scratch.root}.saved`;
  cpSync(scratch.root, saved, { recursive: true });
  const startOver = () => {
    rmSync(scratch.root, { recursive: true });
    cpSync(saved, scratch.root, { recursive: true });
  };
  /** Each author's new lines come first, since any call of Pair's finishes what was cut short. */
  const observe = async () => [
    await done(b, 'diff', { mine: true }),
    await done(a, 'diff', { mine: true }),
    await done(a, 'branches'),
    scratch.git('for-each-ref', '--format=%(refname) %(tree)'),
    scratch.git('status', '--porcelain'),
    scratch.git('diff', 'HEAD'),
  ];
  return { ...team, saved, startOver, observe };
}

test.each([['pull'], ['park'], ['commit', '-m', 'two']])(
  'a kill at any point of a %s leaves all as before, or all as after',
  async (...command) => {
    const { scratch, startOver, observe } = await busyCheckout();
    const before = await observe();
    const found = [];
    for (let nth = 1, status = null; status === null; nth++) {
      startOver();
      const env = { ...AS_A, ...WITH_FAULTS, KILL_AT_RENAME: String(nth) };
      ({ status } = scratch.pair(command, { env }));
      found.push(await observe());
    }
    const after = found.at(-1);
    expect(after).not.toEqual(before);
    expect(found.length).toBeGreaterThan(3);
    for (const each of found) expect([before, after]).toContainEqual(each);
  },
);

test.runIf(canMount())(`so does a disk that fills up during a pull ${NEEDS_MOUNTS}`, async () => {
  const { scratch, saved, observe } = await busyCheckout();
  const before = await observe();
  const found = [];
  for (let free = 0, status = 1; status !== 0; free += 16) {
    rmSync(scratch.root, { recursive: true });
    mkdirSync(scratch.root);
    const script = `mount -t tmpfs -o size=2m tmpfs "$1" && cp -a "$2/." "$1" && cd "$1" || exit 9
      head -c ${free}k /dev/zero > .git/room; cat /dev/zero > .git/filler; rm .git/room
      pair pull; status=$?
      rm .git/filler; cp -a "$1" "$1.result"; exit $status`;
    const [program, ...args] = [...WITH_OWN_MOUNTS, 'sh', '-c', script, 'sh', scratch.root, saved];
    ({ status } = spawnSync(program, args, { env: { ...scratch.env, ...AS_A } }));
    expect(free).toBeLessThan(1000);
    rmSync(scratch.root, { recursive: true });
    renameSync(`${scratch.root}.result`, scratch.root);
    found.push(await observe());
  }
  const after = found.at(-1);
  expect(after).not.toEqual(before);
  expect(found[0]).toEqual(before);
  for (const each of found) expect([before, after]).toContainEqual(each);
});

test('an undo that keeps meeting a write to one file leaves the others as they were', async () => {
  const { scratch, a } = await agentsWithUpstream({ 'a.txt': 'a\n', 'b.txt': 'b\n' });
  await a.write('a.txt', 'mine\na\n');
  await a.write('b.txt', 'mine\nb\n');
  const env = { ...AS_A, ...WITH_FAULTS, WRITE_AFTER_REPLACING: '/a.txt b.txt' };
  expect(scratch.pair(['undo'], { env }).stderr).toContain('b.txt changed just now');
  expect(scratch.read('a.txt')).toBe('mine\na\n');
  await done(a, 'undo');
  expect(scratch.read('a.txt')).toBe('a\n');
  expect(scratch.read('b.txt')).toMatch(/^b\n(meanwhile\n)+$/);
});

test('an undo that meets a write to its last file puts hundreds of earlier ones back', async () => {
  const names = Array.from({ length: 250 }, (_, at) => `f${1000 + at}.txt`);
  const files = Object.fromEntries(names.map((name) => [name, `${name}\n`]));
  const { scratch, a } = await agentsWithUpstream(files);
  await a.shell("sed -i '1i mine' f*.txt");
  const env = { ...AS_A, ...WITH_FAULTS, WRITE_AFTER_REPLACING: '/f1000.txt f1249.txt' };
  expect(scratch.pair(['undo', '.'], { env }).stderr).toContain('f1249.txt changed just now');
  expect(names.filter((name) => !scratch.read(name).startsWith('mine'))).toEqual([]);
  await done(a, 'undo', { paths: ['.'] });
  expect(scratch.git('status', '--porcelain')).toBe(' M f1249.txt\n');
});

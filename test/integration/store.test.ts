import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { transact } from '../../src/core/store/transaction';
import { scratchRepo } from '../support/fixtures';
import { canMount, NEEDS_MOUNTS, WITH_OWN_MOUNTS } from '../support/mounts.mjs';
import { PAIR_BIN, PROJECT } from '../support/scratch.mjs';

const claim = (scratch, agent, ...args) => scratch.pair(['claim', ...args, '--agent', agent]);
const storedClaims = (scratch) => JSON.parse(scratch.read('.pair/claims.json')).claims;

/** A repository with files that pair 0.1 wrote, dated now so that their claims are live. */
function withRecorded(name) {
  const scratch = scratchRepo();
  cpSync(join(PROJECT, 'test/fixtures/pair-0.1', name), scratch.path('.pair'), { recursive: true });
  for (const file of ['.pair/claims.json', '.pair/board.jsonl']) {
    const now = new Date().toISOString();
    scratch.write({ [file]: scratch.read(file).replace(/2027-01-02T[\d:.]+Z/g, now) });
  }
  return scratch;
}

describe('files that pair 0.1 wrote', () => {
  test.each(readdirSync(join(PROJECT, 'test/fixtures/pair-0.1')))(
    '%s is read whole, and stays as pair 0.1 needs it',
    (name) => {
      const scratch = withRecorded(name);
      const lineCount = scratch.read('.pair/board.jsonl').split('\n').length - 1;
      const before = storedClaims(scratch);
      expect(scratch.json(['board']).events).toHaveLength(lineCount);
      expect(scratch.json(['status']).changes).toEqual([]);

      expect(claim(scratch, 'ours', 'elsewhere').status).toBe(0);
      const ours = { agent: 'ours', paths: ['elsewhere'], note: '', ts: expect.any(String) };
      expect(storedClaims(scratch)).toMatchObject([...before, ours]);
      const event = JSON.parse(scratch.read('.pair/board.jsonl').trimEnd().split('\n').at(-1));
      expect(event).toMatchObject({
        ts: expect.stringMatching(/Z$/),
        agent: 'ours',
        kind: 'claim',
        text: 'claimed elsewhere',
      });
    },
  );

  test('its spellings are enforced, and what protects nothing is reported', () => {
    const scratch = withRecorded('path-spellings');
    for (const path of ['src/auth', 'lib/x', 'x/y', 'README.md', 'src/b.ts']) {
      expect(claim(scratch, 'ours', path).status, path).toBe(1);
    }
    expect(scratch.json(['status']).problems).toContain('The claim of root on . protects nothing.');
  });

  test('a second spelling that it granted is reported', () => {
    const scratch = scratchRepo();
    claim(scratch, 'ours', 'src/a.ts');
    const theirs = { agent: 'old', paths: ['src//a.ts'], note: '', ts: new Date().toISOString() };
    const claims = [...storedClaims(scratch), theirs];
    scratch.write({ '.pair/claims.json': JSON.stringify({ claims }) });
    expect(scratch.json(['status']).problems).toEqual(['src/a.ts is claimed twice, by old, ours.']);
  });

  test('its claims are rebuilt from its board', () => {
    const scratch = withRecorded('two-agents-all-kinds');
    const summary = ({ agent, paths, note }) => ({ agent, paths, note });
    const before = storedClaims(scratch).map(summary);
    scratch.write({ '.pair/claims.json': '' });
    expect(scratch.json(['status']).claims.map(summary)).toEqual(before);
  });
});

describe('damage', () => {
  test.each([
    ['cut short', (text) => text.slice(0, 40)],
    ['of the wrong shape', () => '[]'],
    ['with a broken entry', (text) => text.replace('"paths"', '"pths"')],
    ['in UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ])('a claims file %s is kept aside and reported, and the claims hold', (_name, damage) => {
    const scratch = scratchRepo();
    claim(scratch, 'a', 'src', '--note', 'why');
    const damaged = Buffer.from(damage(scratch.read('.pair/claims.json')));
    scratch.write({ '.pair/claims.json': damaged });

    const { status, stderr } = claim(scratch, 'b', 'src/a.ts');
    expect([status, stderr]).toEqual([1, expect.stringMatching(/was damaged.*"why"/s)]);
    const [kept] = /\.pair\/claims\.json\.damaged-[\w-]+/.exec(scratch.pair(['status']).stdout);
    expect(readFileSync(scratch.path(kept))).toEqual(damaged);
    expect(storedClaims(scratch)).toMatchObject([{ agent: 'a', paths: ['src'] }]);
  });

  test('files as an editor saves them are no damage', () => {
    const scratch = scratchRepo();
    claim(scratch, 'a', 'src');
    const resaved = (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`;
    scratch.write({
      '.pair/claims.json': resaved(scratch.read('.pair/claims.json')),
      '.pair/board.jsonl': resaved(scratch.read('.pair/board.jsonl')),
      '.pair/config.json': resaved('{\n// a day\n"ClaimTTLms": 86400000,\n}'),
    });

    const { claims, problems } = scratch.json(['status']);
    expect([claims[0].expires - claims[0].since, problems]).toEqual([86_400_000, []]);
    expect(scratch.json(['board']).events).toHaveLength(1);
  });

  test('a faulty config stays in place, and is reported with its cause', () => {
    const scratch = scratchRepo();
    scratch.write({ '.pair/config.json': '{\n"claimTtlMs": 2h\n}' });
    const { status, stderr } = claim(scratch, 'a', 'src');
    expect([status, stderr]).toEqual([0, expect.stringContaining('on line 2')]);
    expect(scratch.read('.pair/config.json')).toContain('2h');
  });

  test.each(['.pair', '.pair/board.jsonl', '.pair/claims.json', '.pair/claims.lock'])(
    'a link at %s is not followed',
    (path) => {
      const scratch = scratchRepo();
      const outside = join(scratch.base, 'outside');
      mkdirSync(outside);
      if (path !== '.pair') mkdirSync(scratch.path('.pair'));
      symlinkSync(path === '.pair' ? outside : join(outside, 'target'), scratch.path(path));

      expect(claim(scratch, 'a', 'src').stderr).toMatch(/^Cannot use .*link.*\n$/);
      expect(readdirSync(outside)).toEqual([]);
    },
  );
});

describe('the lock', () => {
  test.each([
    ['empty', '', 0],
    ['of a dead pair 0.1', '4000000', 0],
    ['dated in the future', '4000000', 3600],
    ['old, with a live pid', String(process.pid), -60],
    ['from another namespace', '{"token":"t","pid":1,"namespace":"other"}', -60],
  ])('a lock that is %s is recovered without a failed call', (_name, content, secondsAhead) => {
    const scratch = scratchRepo();
    scratch.write({ '.pair/claims.lock': content });
    const time = Date.now() / 1000 + secondsAhead;
    utimesSync(scratch.path('.pair/claims.lock'), time, time);

    expect(claim(scratch, 'a', 'src')).toMatchObject({ status: 0, stderr: '' });
    expect(readdirSync(scratch.path('.pair')).filter((name) => name.includes('lock'))).toEqual([]);
  });

  test('a holder that stalls and loses it cannot overwrite its successor', async () => {
    const scratch = scratchRepo();
    claim(scratch, 'first', 'one');
    const lock = scratch.path('.pair/claims.lock');
    let runs = 0;

    await transact(lock, (transaction) => {
      transaction.write('claims.json', scratch.read('.pair/claims.json'));
      if (++runs > 1) return;
      utimesSync(lock, 1, 1);
      expect(claim(scratch, 'successor', 'two').status).toBe(0);
    });
    expect(runs).toBe(2);
    expect(storedClaims(scratch).map(({ agent }) => agent)).toEqual(['first', 'successor']);
  });
});

describe.runIf(canMount())(`a disk that takes no writes ${NEEDS_MOUNTS}`, () => {
  /** Runs the script with `.pair/` on a small disk of its own, in which a holds src. */
  function onOwnDisk(script) {
    const scratch = scratchRepo();
    const setUp = `pair() { "$NODE" "$PAIR" "$@" 2>&1; }
      mkdir .pair && mount -t tmpfs -o size=64k tmpfs .pair && pair claim src --agent a`;
    const env = { ...scratch.env, NODE: process.execPath, PAIR: PAIR_BIN };
    const [command, ...args] = [...WITH_OWN_MOUNTS, 'sh', '-c', `${setUp}\n${script}`];
    return spawnSync(command, args, { cwd: scratch.root, env, encoding: 'utf8' }).stdout;
  }

  test('a full one is named, and nothing is lost', () => {
    const output = onOwnDisk(`cat /dev/zero > .pair/filler 2>/dev/null
      pair claim README.md --agent b
      rm .pair/filler; pair claim README.md --agent c; pair status`);
    expect(output).toMatch(
      /the disk is full\.\nClaimed README.md as c.*a \(working, unguarded\) holds src/s,
    );
  });

  test('a read-only one is named, and can still be read', () => {
    const output = onOwnDisk(`echo '{"claimTtlMs": 1}' > .pair/config.json
      mount -o remount,ro,bind .pair
      pair say hello --agent b; pair status --agent a`);
    expect(output).toMatch(/the disk is read-only\.\nYou are a\. On main\./);
  });
});

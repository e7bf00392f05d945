import { spawnSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { splitCommandLine } from '../../src/hosts/ancestors';
import { repointLauncher } from '../../src/hosts/setup/launcher-file';
import { mcpAgent, SOME_FILES, scratchRepo } from '../support/fixtures';
import { PAIR_BIN } from '../support/scratch.mjs';

const ALL = ['claude', 'codex', 'gemini', 'copilot', 'vscode', 'cursor', 'opencode', 'antigravity'];
const LAUNCHER = '.local/share/pair/bin/pair';

/** With only git and a shell on the PATH, so that the developer's own hosts are not found. */
function bareMachine(files = SOME_FILES) {
  const scratch = scratchRepo(files);
  const bin = join(scratch.base, 'bin');
  mkdirSync(bin);
  for (const program of ['git', 'sh', 'sed', 'cat']) {
    const found = spawnSync('sh', ['-c', `command -v ${program}`], { encoding: 'utf8' });
    symlinkSync(found.stdout.trim(), join(bin, program));
  }
  scratch.env.PATH = bin;
  return scratch;
}

/** Every file of the repository and the home, but for git's store and the launcher, which stays. */
function snapshot(scratch) {
  const isRelevant = (name) => !/\.git\/(?!info)/.test(name) && !name.endsWith(LAUNCHER);
  const files = readdirSync(scratch.base, { recursive: true })
    .filter((name) => /^(repo|home)/.test(name) && isRelevant(name))
    .filter((name) => statSync(join(scratch.base, name)).isFile());
  return Object.fromEntries(
    files.map((name) => [name, readFileSync(join(scratch.base, name), 'latin1')]),
  );
}

function copyOfPair(folder) {
  const filter = (path) => !/cache|webview/.test(path);
  cpSync(dirname(PAIR_BIN), folder, { recursive: true, filter });
  return folder;
}

const status = (scratch) => scratch.git('status', '--porcelain', '-uall');
const inHome = (scratch, path) => readFileSync(join(scratch.home, path), 'utf8');
const findings = (scratch) => JSON.parse(scratch.pair(['doctor', '--json']).stdout).findings;
const problems = (scratch) => findings(scratch).filter(({ level }) => level === 'problem');

/** Runs a wired command as a host would, with the start of a session as its input. */
function fire(scratch, command, cwd = scratch.root) {
  const input = JSON.stringify({ hook_event_name: 'SessionStart', session_id: 'one', cwd });
  const [program, ...args] = Array.isArray(command) ? command : ['sh', '-c', command];
  return spawnSync(program, args, { cwd, env: scratch.env, input, encoding: 'utf8' });
}
const startCommand = (text) => JSON.parse(text).hooks.SessionStart.at(-1).hooks[0].command;

test('the wired hook and server start from a home with spaces, until Pair is uninstalled', async () => {
  const scratch = scratchRepo();
  const home = join(scratch.base, 'Zoë & co');
  Object.assign(scratch.env, { HOME: home, USERPROFILE: home });
  const copy = copyOfPair(join(home, 'my programs'));
  await scratch.spawn(process.execPath, [join(copy, 'pair.js'), 'setup', 'claude']).done;
  const plugin = (file) => JSON.parse(readFileSync(join(home, '.claude/skills/pair-guard', file)));

  const { command, args } = plugin('hooks/hooks.json').hooks.SessionStart[0].hooks[0];
  // On Windows, Claude Code would give a command without arguments to Git Bash.
  expect(args !== undefined).toBe(process.platform === 'win32');
  const start = () => fire(scratch, args ? [command, ...args] : command);
  expect(start()).toMatchObject({ status: 0, stderr: '' });
  expect(scratch.pair(['doctor']).stdout).toContain('Claude Code: A hook last fired');

  rmSync(scratch.path('.claude'), { recursive: true });
  expect(scratch.pair(['doctor']).stdout).toMatch(/Run ~\/\S+ setup claude/);

  const entry = plugin('.mcp.json').mcpServers.pair;
  const server = await mcpAgent(scratch, { command: [entry.command, ...entry.args] });
  expect(await server.call('claim', { paths: ['src'] })).toMatchObject({ isError: false });
  await server.close();

  rmSync(join(copy, 'pair.js'));
  expect(start()).toMatchObject({ status: 0, stdout: '', stderr: '' });
});

describe.skipIf(process.platform === 'win32')('pair setup', () => {
  test('from a subfolder, wires every host with git status clean, and removes it all again', () => {
    const scratch = bareMachine();
    const before = snapshot(scratch);
    const cwd = scratch.path('src');

    const planned = scratch.json(['setup', ...ALL, '--dry-run'], { cwd });
    expect(snapshot(scratch)).toEqual(before);
    expect(existsSync(join(scratch.home, LAUNCHER))).toBe(false);

    expect(scratch.json(['setup', ...ALL], { cwd }).changes).toEqual(planned.changes);
    expect(status(scratch)).toBe('');
    const inRepo = Object.entries(snapshot(scratch)).filter(([name]) => name.startsWith('repo'));
    expect(JSON.stringify(inRepo)).not.toContain(scratch.base);
    expect(scratch.json(['setup', ...ALL]).changes).toEqual([]);

    scratch.json(['setup', '--remove'], { cwd });
    expect(snapshot(scratch)).toEqual(before);
    expect(readdirSync(scratch.root).toSorted()).toEqual(['.git', 'README.md', 'src']);
  });

  test('finds hosts by their programs and folders, and marks those known from documentation', () => {
    const scratch = bareMachine();
    expect(scratch.pair(['setup']).stdout).toContain('No host was found');
    mkdirSync(join(scratch.home, '.cursor'));
    writeFileSync(join(scratch.env.PATH, 'codex'), '', { mode: 0o755 });
    expect(scratch.json(['setup']).hosts).toMatchObject([
      { name: 'codex', isFromDocs: false },
      { name: 'cursor', isFromDocs: true },
    ]);
  });

  test('pre-approves only the tools that leave files alone, and hooks no read', () => {
    const scratch = bareMachine();
    scratch.json(['setup', ...ALL]);
    const { allow } = JSON.parse(scratch.read('.claude/settings.local.json')).permissions;
    expect(allow).toContain('mcp__plugin_pair_pair__pair_claim');
    expect(allow).toContain('mcp__plugin_pair_pair__pair_task');
    expect(allow.join()).not.toContain('commit');
    const { hooks } = JSON.parse(inHome(scratch, '.claude/skills/pair-guard/hooks/hooks.json'));
    expect(hooks.PreToolUse[0].matcher.split('|')).toContain('Edit');
    expect(hooks.PreToolUse[0].matcher).not.toContain('Read');
  });

  test("keeps the user's settings, comments and line ends, and gives them back", () => {
    const scratch = bareMachine();
    scratch.write({
      '.codex/config.toml': '\ufeff# mine\r\n[mcp_servers.other]\r\ncommand = "x"\r\n',
      '.cursor/mcp.json': '{\n\t// mine\n\t"mcpServers": {"other": {"command": "x"},},\n}',
      '.claude/settings.local.json':
        '\ufeff{\r\n  "permissions": {\r\n    "allow": ["Bash(ls)"]\r\n  }\r\n}',
    });
    const [before, statusBefore] = [snapshot(scratch), status(scratch)];
    scratch.json(['setup', ...ALL]);
    expect(scratch.read('.codex/config.toml')).toMatch(
      /^\ufeff# mine\r\n.*\[mcp_servers\.pair\]\r\n/s,
    );
    expect(status(scratch)).toBe(statusBefore);
    expect(scratch.pair(['setup', '--remove']).stdout).toContain('Until then they keep the hooks');
    expect(snapshot(scratch)).toEqual(before);
  });

  test('leaves a tracked file alone, and hooks from the home then act only here', () => {
    const scratch = bareMachine({ '.codex/hooks.json': '{}\n', '.codex/config.toml': '' });
    scratch.json(['setup', 'codex']);
    expect(status(scratch)).toBe('');
    const command = startCommand(inHome(scratch, '.codex/hooks.json'));

    const other = join(scratch.base, 'other');
    scratch.git('init', '-q', other);
    fire(scratch, command, other);
    expect(readdirSync(other)).toEqual(['.git']);
    fire(scratch, command);
    expect(findings(scratch)).toContainEqual(
      expect.objectContaining({ subject: 'Codex', level: 'ok' }),
    );
  });

  test('with --shared, writes files that can be committed, and removes them only with it', () => {
    const scratch = bareMachine({ '.gemini/settings.json': '{\n  "theme": "dark"\n}\n' });
    scratch.json(['setup', ...ALL]);
    scratch.json(['setup', ...ALL, '--shared']);
    expect(status(scratch)).toMatch(/ M .gemini\/settings.json/);
    expect(status(scratch)).toContain('?? .codex/hooks.json');
    expect(status(scratch)).not.toContain('settings.local.json');

    scratch.commit({});
    expect(scratch.json(['setup', ...ALL]).changes).toEqual([]);
    expect(scratch.pair(['setup', '--remove']).stdout).toContain('add --shared');
    expect(status(scratch)).toBe('');
    scratch.json(['setup', '--remove', '--shared']);
    expect(scratch.read('.gemini/settings.json')).toBe('{\n  "theme": "dark"\n}\n');
  });

  test('one setup serves every worktree, also one that is made later', async () => {
    const scratch = bareMachine();
    const [cwd, late] = ['linked', 'late'].map((name) => join(scratch.base, name));
    scratch.git('worktree', 'add', '-q', cwd);
    const enablement = '.gemini/extensions/extension-enablement.json';
    const unwiredIn = (root) => {
      const { hosts } = JSON.parse(scratch.pair(['doctor', '--json'], { cwd: root }).stdout);
      const wired = hosts.flatMap(({ name, isWired }) => (isWired ? name : []));
      return ['claude', 'codex', 'gemini', 'copilot'].filter((name) => !wired.includes(name));
    };
    scratch.json(['setup', ...ALL], { cwd });
    expect([unwiredIn(scratch.root), unwiredIn(cwd)]).toEqual([[], []]);

    scratch.start(['mcp']);
    scratch.git('worktree', 'add', '-q', late);
    await expect.poll(() => unwiredIn(late), { timeout: 30_000, interval: 1000 }).toEqual([]);
    expect(scratch.git('-C', late, 'status', '--porcelain')).toBe('');
    scratch.git('worktree', 'remove', late);

    scratch.json(['setup', '--remove']);
    expect(existsSync(join(scratch.home, enablement))).toBe(false);
    expect(scratch.git('-C', cwd, 'status', '--porcelain', '--ignored')).toBe('');
    expect(scratch.read('.git/info/exclude')).not.toContain('pair');
  });

  test.each([
    ['{\n"hooks": oops}', 'line 2 is not valid JSON'],
    ['{"hooks": []}', 'hooks is not an object'],
    [Buffer.from('\ufeff{}', 'utf16le'), 'not saved as UTF-8'],
  ])(
    'a file that cannot be used is named and kept, and other hosts are wired (%#)',
    (content, cause) => {
      const scratch = bareMachine();
      scratch.write({ '.codex/hooks.json': content });
      const { status: code, stdout } = scratch.pair(['setup', 'codex', 'copilot']);
      expect(code).toBe(1);
      expect(stdout).toMatch(new RegExp(`.codex/hooks.json was left alone: .*${cause}`));
      expect(readFileSync(scratch.path('.codex/hooks.json'))).toEqual(Buffer.from(content));
      expect(existsSync(scratch.path('.github/hooks/pair.json'))).toBe(true);
      const ofCodex = findings(scratch).filter(({ subject }) => subject.includes('Codex'));
      expect(JSON.stringify(ofCodex)).toContain('left alone');
      expect(JSON.stringify(ofCodex)).not.toContain('It is wired');
    },
  );

  test('a file that the host itself would ignore is passed over, or else reported', () => {
    const scratch = bareMachine();
    scratch.write({
      '.codex/hooks.json': '// mine\n{}',
      '.claude/settings.local.json': '// mine\n{}',
    });
    const { stdout } = scratch.pair(['setup', 'claude', 'codex']);
    expect(stdout).toContain('settings.local.json has comments, so the host ignores it');
    expect(inHome(scratch, '.codex/hooks.json')).toContain('pair_hook');
  });

  test('writes through no link that leads out of the repository or to a tracked file', () => {
    const scratch = bareMachine({ 'config/claude.json': '{}' });
    const outside = join(scratch.base, 'outside');
    mkdirSync(outside);
    symlinkSync(outside, scratch.path('.agents'));
    mkdirSync(scratch.path('.claude'));
    symlinkSync('../config/claude.json', scratch.path('.claude/settings.local.json'));
    expect(scratch.pair(['setup', 'claude', 'antigravity']).status).toBe(1);
    expect(readdirSync(outside)).toEqual([]);
    expect(scratch.read('config/claude.json')).toBe('{}');
  });

  test('--link links the skill, reports what is in the way, and --unlink takes only its own', () => {
    const scratch = bareMachine();
    const taken = join(scratch.home, '.codex/skills/pair');
    mkdirSync(dirname(taken), { recursive: true });
    symlinkSync('elsewhere', taken);
    const outcomes = (...flags) =>
      scratch.json(['setup', ...flags], { cwd: scratch.home }).links.map(({ outcome }) => outcome);

    expect(outcomes('--link', '--dry-run')).toEqual(['linked', 'taken', 'linked']);
    expect(outcomes('--link')).toEqual(['linked', 'taken', 'linked']);
    expect(inHome(scratch, '.agents/skills/pair/SKILL.md')).toContain('name: pair');
    expect(outcomes('--link')).toEqual(['present', 'taken', 'present']);
    expect(outcomes('--unlink')).toEqual(['unlinked', 'taken', 'unlinked']);
    expect(outcomes('--unlink')).toEqual(['absent', 'taken', 'absent']);
  });

  test('after an upgrade the launcher is pointed at the new copy, but never at an older one', async () => {
    const scratch = bareMachine();
    const launcher = join(scratch.home, LAUNCHER);
    vi.stubEnv('HOME', scratch.home);
    onTestFinished(() => vi.unstubAllEnvs());
    expect(await repointLauncher()).toBe(false);

    scratch.json(['setup', 'codex']);
    const written = readFileSync(launcher, 'utf8');
    const repoints = (from, to) => {
      writeFileSync(launcher, written.replaceAll(from, to));
      return repointLauncher();
    };
    expect(await repoints(/"version":"[^"]*"/g, '"version":"99.0.0"')).toBe(false);
    expect(await repoints(/"version":"[^"]*"/g, '"version":"0.0.1"')).toBe(true);
    expect(await repoints(PAIR_BIN, '/gone/pair.js')).toBe(true);
    expect(readFileSync(launcher, 'utf8')).not.toContain('/gone');
  });

  test('a launcher whose runtime is gone shows as failing, with a fix that works', () => {
    const scratch = bareMachine();
    scratch.json(['setup', 'codex']);
    const launcher = join(scratch.home, LAUNCHER);
    const dead = readFileSync(launcher, 'utf8').replaceAll(process.execPath, '/tmp/.mount_x/code');
    const hook = () => fire(scratch, `"${launcher}" hook codex`);

    writeFileSync(launcher, dead.replace(/^spare=.*/m, `spare='${process.execPath}'`));
    hook();
    expect(scratch.json(['status']).participants).toMatchObject([{ name: 'codex' }]);

    writeFileSync(launcher, dead);
    expect(hook()).toMatchObject({ status: 0, stdout: '', stderr: '' });
    const [{ fix }, ...others] = problems(scratch);
    expect(JSON.stringify(others)).toContain('went through unguarded');
    expect(fire(scratch, `${fix.replace('Run ', '')} codex`).status).toBe(0);
    expect(problems(scratch)).toEqual([]);
  });

  test("setup from an editor's temporary profile outlasts the profile", async () => {
    const scratch = bareMachine();
    const profile = join(scratch.base, 'temporary');
    const copy = copyOfPair(join(profile, 'extensions', 'pair', 'dist'));
    scratch.env.TMPDIR = profile;
    await scratch.spawn(process.execPath, [join(copy, 'pair.js'), 'setup', 'codex']).done;
    rmSync(join(profile, 'extensions'), { recursive: true });
    fire(scratch, startCommand(scratch.read('.codex/hooks.json')));
    expect(scratch.json(['status']).participants).toMatchObject([{ name: 'codex' }]);
  });

  test('a path with spaces is one argument again in what ps prints', () => {
    const scratch = scratchRepo({ 'My Tools/bin/claude': '', 'My Tools/gemini.js': '', My: '' });
    for (const args of [
      [scratch.path('My Tools/bin/claude'), '--resume', 'x'],
      ['node', '--no-warnings', scratch.path('My Tools/gemini.js'), '-p', '/no/such', 'file'],
    ]) {
      expect(splitCommandLine(args.join(' '))).toEqual(args);
    }
  });

  test('once Pair is uninstalled, hooks and the server pass in silence', async () => {
    const scratch = bareMachine();
    const copy = copyOfPair(join(scratch.base, "it's a copy"));
    await scratch.spawn(process.execPath, [join(copy, 'pair.js'), 'setup', 'codex']).done;
    const launcher = join(scratch.home, LAUNCHER);
    expect((await scratch.spawn(launcher, ['--version']).done).status).toBe(0);

    rmSync(copy, { recursive: true });
    const command = startCommand(scratch.read('.codex/hooks.json'));
    const silence = { status: 0, stdout: '', stderr: '' };
    expect(fire(scratch, `"${launcher}" hook codex`)).toMatchObject(silence);
    const server = await mcpAgent(scratch, { command: [launcher, 'mcp'] });
    expect((await server.client.listTools()).tools).toEqual([]);
    expect(await server.call('hook', { tool_input: '{"id":7}' })).toEqual({
      text: '{}',
      isError: false,
    });
    expect(problems(scratch)[0].message).toContain('is gone');

    rmSync(launcher);
    expect(fire(scratch, command)).toMatchObject(silence);
  });
});

describe.skipIf(process.platform === 'win32')('pair doctor', () => {
  test('names a host that is too old', () => {
    const scratch = bareMachine();
    const install = (version) =>
      writeFileSync(join(scratch.base, 'bin', 'opencode'), `#!/bin/sh\necho ${version}\n`, {
        mode: 0o755,
      });
    install('1.9.30');
    scratch.json(['setup']);
    expect(problems(scratch)).toMatchObject([
      { subject: 'OpenCode', fix: 'Update OpenCode to 1.18.29 or later.' },
    ]);
    install('2.0.0');
    expect(problems(scratch)).toEqual([]);
  });

  test('follows a host from unwired to firing, and changes nothing', () => {
    const scratch = bareMachine();
    mkdirSync(join(scratch.home, '.claude'));
    const before = snapshot(scratch);
    expect(scratch.pair(['doctor'])).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('not wired'),
    });
    expect(snapshot(scratch)).toEqual(before);

    scratch.json(['setup']);
    expect(scratch.pair(['doctor'])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('no hook has fired'),
    });
    fire(scratch, startCommand(inHome(scratch, '.claude/skills/pair-guard/hooks/hooks.json')));
    expect(scratch.pair(['doctor']).stdout).toContain('Claude Code: A hook last fired');
  });

  test('names each known failure with its fix', () => {
    const scratch = bareMachine();
    scratch.json(['setup', 'claude', 'codex', 'gemini']);
    writeFileSync(join(scratch.env.PATH, 'pair'), '', { mode: 0o755 });
    scratch.write({
      '.claude/settings.json': '{"disableAllHooks": true}',
      '.gemini/settings.json': '{"hooksConfig": {"enabled": false}}',
      '.pair/config.json': '{oops',
    });
    rmSync(scratch.path('.codex/hooks.json'));
    scratch.pair(['hook', 'codex'], { input: 'not JSON' });

    const { stdout } = scratch.pair(['doctor']);
    for (const expected of [
      /another program or copy.*\n.*first on the PATH/,
      /All hooks are off.*\n.*disableAllHooks/,
      /Codex: The wiring is incomplete.*\n.*setup codex/,
      /Codex: This folder is not trusted/,
      /Codex: The hooks have not been reviewed.*\n.*\/hooks/,
      /Gemini CLI: Pair's hooks are off/,
      /\.pair: .*config\.json/,
      /on codex: .*not a JSON object/,
    ]) {
      expect(stdout).toMatch(expected);
    }
  });
});

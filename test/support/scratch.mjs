import { execFileSync, spawn, spawnSync } from 'node:child_process';
import {
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const PROJECT = fileURLToPath(new URL('../..', import.meta.url));
export const PAIR_BIN = join(PROJECT, 'dist', 'pair.js');
export const GIT_CONFIG = join(PROJECT, 'test', 'support', 'gitconfig');

/** The variables that preload `faults.cjs` into each Node process. */
export const WITH_FAULTS = {
  NODE_OPTIONS: `--require ${JSON.stringify(join(PROJECT, 'test', 'support', 'faults.cjs'))}`,
};

/** What a program needs to start, and nothing of the developer's own set-up. */
export function cleanEnvironment(home) {
  const { PATH, SystemRoot, PATHEXT, ComSpec } = process.env;
  const kept = Object.entries({ PATH, SystemRoot, PATHEXT, ComSpec }).filter(([, value]) => value);
  return { ...Object.fromEntries(kept), HOME: home, USERPROFILE: home, GIT_CONFIG_NOSYSTEM: '1' };
}

/** A git repository with its own home folder, both inside one temporary folder. */
export class Scratch {
  #children = new Set();

  /** With `files`, the repository starts with one commit that holds them. */
  constructor(files) {
    this.base = realpathSync.native(mkdtempSync(join(tmpdir(), 'pair-test-')));
    this.root = join(this.base, 'repo');
    this.home = join(this.base, 'home');
    this.env = cleanEnvironment(this.home);
    mkdirSync(this.root);
    mkdirSync(this.home);
    copyFileSync(GIT_CONFIG, join(this.home, '.gitconfig'));
    this.git('init', '-q');
    if (files) this.commit(files);
  }

  path(...parts) {
    return join(this.root, ...parts);
  }

  read(path) {
    return readFileSync(this.path(path), 'utf8');
  }

  write(files) {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(path)), { recursive: true });
      writeFileSync(this.path(path), content);
    }
  }

  commit(files, message = 'commit') {
    this.write(files);
    this.git('add', '-A');
    this.git('commit', '-q', '--allow-empty', '-m', message);
  }

  git(...args) {
    const options = { cwd: this.root, env: this.env, encoding: 'utf8', maxBuffer: 2 ** 30 };
    return execFileSync('git', args, { ...options, stdio: 'pipe' });
  }

  /** Runs the built CLI to its end. */
  pair(args, { cwd = this.root, env, ...options } = {}) {
    const { status, stdout, stderr } = spawnSync(process.execPath, [PAIR_BIN, ...args], {
      cwd,
      env: { ...this.env, ...env },
      encoding: 'utf8',
      maxBuffer: 2 ** 30,
      ...options,
    });
    return { status, stdout, stderr };
  }

  /** The `--json` result of a command that must succeed. */
  json(args, options) {
    const { status, stdout, stderr } = this.pair(['--json', ...args], options);
    if (status !== 0)
      throw new Error(`pair ${args.join(' ')} exited ${status}: ${stdout}${stderr}`);
    return JSON.parse(stdout);
  }

  /** Starts the built CLI. `done` resolves when it has ended. */
  start(args, options) {
    return this.spawn(process.execPath, [PAIR_BIN, ...args], options);
  }

  spawn(command, args, { cwd = this.root, env } = {}) {
    const child = spawn(command, args, { cwd, env: { ...this.env, ...env } });
    this.#children.add(child);
    const output = { stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr']) {
      child[stream].setEncoding('utf8').on('data', (text) => {
        output[stream] += text;
      });
    }
    const done = new Promise((resolve) => {
      child.on('close', (status) => {
        this.#children.delete(child);
        resolve({ status, ...output });
      });
    });
    return { child, output, done };
  }

  /** Ends the processes that it started, and deletes the folder. */
  remove() {
    for (const child of this.#children) child.kill('SIGKILL');
    rmSync(this.base, { recursive: true, force: true, maxRetries: 5 });
  }
}

import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { pairOfAgents } from './guarded';

/** A bare remote that the scratch repository's main follows, and someone else's clone of it. */
export class Upstream {
  constructor(scratch) {
    this.scratch = scratch;
    this.bare = join(scratch.base, 'remote.git');
    this.clone = join(scratch.base, 'clone');
    scratch.git('init', '-q', '--bare', this.bare);
    scratch.git('remote', 'add', 'origin', this.bare);
    scratch.git('push', '-qu', 'origin', 'main');
    scratch.git('clone', '-q', this.bare, this.clone);
  }

  git(...args) {
    const options = { cwd: this.clone, env: this.scratch.env, encoding: 'utf8', stdio: 'pipe' };
    return execFileSync('git', args, options);
  }

  /** Puts the clone on the remote's latest commit of a branch. */
  visit(branch = 'main') {
    this.git('fetch', '-q');
    this.git('checkout', '-qB', branch, `origin/${branch}`);
  }

  /** Pushes one commit. A file's value is its text, a function of its old text, or null to delete it. */
  push(files, branch = 'main') {
    this.visit(branch);
    for (const [path, value] of Object.entries(files)) {
      const file = join(this.clone, path);
      const text = typeof value === 'function' ? value(this.git('show', `HEAD:${path}`)) : value;
      mkdirSync(dirname(file), { recursive: true });
      if (text === null) rmSync(file);
      else writeFileSync(file, text);
    }
    this.git('add', '-A');
    this.git('commit', '-qm', 'from elsewhere');
    this.git('push', '-q', 'origin', branch);
  }

  /** Merges a pull request in one of a forge's three ways, and deletes its branch. */
  merge(branch, how = 'squash') {
    this.visit();
    const theirs = `origin/${branch}`;
    if (how === 'rebase') this.git('cherry-pick', '-x', `main..${theirs}`);
    else
      this.git(
        'merge',
        '-q',
        ...(how === 'squash' ? ['--squash'] : ['--no-ff', '--no-commit']),
        theirs,
      );
    if (how !== 'rebase') this.git('commit', '-qm', `Merge ${branch}`);
    this.git('push', '-q', 'origin', 'main', `:${branch}`);
  }
}

/** Two agents in a checkout that has an upstream. */
export async function agentsWithUpstream(files) {
  const { scratch, a, b } = await pairOfAgents(files);
  return { scratch, a, b, upstream: new Upstream(scratch) };
}

/** The reply of a command that must succeed. */
export async function done(agent, name, input) {
  const { status, output } = await agent.pair(name, input);
  expect(status, output).toBe(0);
  return output;
}

/** The reply of a command that must fail, and leave every ref, file and staged line as it was. */
export async function refused(agent, name, input) {
  const before = everythingIn(agent.scratch);
  const { status, output } = await agent.pair(name, input);
  expect(status, output).toBe(1);
  expect(everythingIn(agent.scratch)).toEqual(before);
  return output;
}

export function everythingIn(scratch) {
  const untracked = scratch.git('ls-files', '-z', '-o', '--exclude-standard').split('\0');
  return [
    scratch.git('for-each-ref', 'refs/heads', 'refs/pair-parked'),
    scratch.git('diff', 'HEAD'),
    scratch.git('diff', '--cached'),
    ...untracked.filter(Boolean).map((path) => [path, scratch.read(path)]),
  ];
}

/** The added and removed lines between two revisions, as in `main...topic`. */
export function changedLines(scratch, ...revisions) {
  const lines = scratch.git('diff', '-U0', ...revisions).split('\n');
  return lines.filter((line) => /^[+-]/.test(line) && !/^(\+\+\+|---) /.test(line));
}

import { execFileSync } from 'node:child_process';
import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { serveGit } from './git-http.mjs';
import { Scratch, WITH_FAULTS } from './scratch.mjs';

/** A clone with a home of its own. Its calls do not block, so that the remote can answer them. */
class Clone extends Scratch {
  constructor(url, person) {
    super();
    this.git('remote', 'add', 'origin', url);
    this.git('config', 'user.name', person);
    Object.assign(this.env, WITH_FAULTS);
  }

  run(args, options) {
    return this.start(args, options).done;
  }

  /** The `--json` result, whatever the exit code. */
  async result(args) {
    return JSON.parse((await this.run(['--json', ...args])).stdout);
  }

  /** The `--json` result of a command that must succeed. */
  async must(...args) {
    const { status, stdout, stderr } = await this.run(['--json', ...args]);
    if (status !== 0) throw new Error(`pair ${args.join(' ')}: ${stdout}${stderr}`);
    return JSON.parse(stdout);
  }

  as(agent, ...args) {
    return this.must('--agent', agent, ...args);
  }

  join(...flags) {
    return this.must('sync', 'on', '--yes', ...flags);
  }

  sync() {
    return this.must('sync');
  }

  events() {
    if (!existsSync(this.path('.pair/board.jsonl'))) return [];
    return this.read('.pair/board.jsonl').trim().split('\n').map(JSON.parse);
  }

  /** What has come from other checkouts, as `author: text`. */
  arrived() {
    const events = this.events().filter(({ source }) => source);
    return events.map(({ agent, text }) => `${agent}: ${text}`);
  }
}

/** A bare remote and its clones. */
export class Team {
  #folder = new Scratch();
  #clones = [];

  static async on(transport) {
    const team = new Team();
    const { base, env } = team.#folder;
    team.path = join(base, 'remote.git');
    team.#folder.git('init', '-q', '--bare', team.path);
    team.host = transport === 'http' ? await serveGit(base, env) : undefined;
    team.url = team.host ? `${team.host.url}/remote.git` : team.path;
    return team;
  }

  clone(person) {
    const clone = new Clone(this.url, person);
    this.#clones.push(clone);
    return clone;
  }

  /** A clone for each person, with sync on. */
  joined(persons, ...flags) {
    return Promise.all(
      persons.map(async (person) => {
        const clone = this.clone(person);
        await clone.join(...flags);
        return clone;
      }),
    );
  }

  setDown(isDown) {
    if (this.host) this.host.isDown = isDown;
    else if (isDown) renameSync(this.path, `${this.path}.away`);
    else renameSync(`${this.path}.away`, this.path);
  }

  /** Runs git in the remote. */
  git(args, input) {
    const options = { env: this.#folder.env, input, encoding: 'utf8', maxBuffer: 2 ** 30 };
    return execFileSync('git', ['--git-dir', this.path, ...args], options).trim();
  }

  /** Every byte that the remote holds. */
  everything() {
    return this.git(['cat-file', '--batch-all-objects', '--batch']);
  }

  /** Adds a commit with these files to a ref, as anyone who can push could. */
  write(person, files, { parent } = {}) {
    const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
    const stream = [
      `commit refs/pair/${person}\ncommitter x <x@example.com> 1700000000 +0000\n${data('x')}`,
      parent ? `from ${parent}\ndeleteall\n` : '',
      ...Object.entries(files).map(([path, text]) => `M 100644 inline ${path}\n${data(text)}`),
    ];
    this.git(['fast-import', '--quiet', '--force'], stream.join(''));
    return this.head(person);
  }

  head(person) {
    return this.git(['rev-parse', `refs/pair/${person}`]);
  }

  remove() {
    this.host?.close();
    for (const each of [...this.#clones, this.#folder]) each.remove();
  }
}

import { mkdirSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { PAIR_BIN, Scratch } from '../../support/scratch.mjs';
import { Agent } from './agent.mjs';
import { killGroup, Terminal } from './consoles.mjs';
import { DRIVERS } from './drivers.mjs';
import { binFolderOf, nameOf } from './provision.mjs';
import { until } from './waiting.mjs';

/** A scratch repository and home in which these hosts are installed, and agents can be started. */
export class Stage extends Scratch {
  #running = [];

  constructor(hosts, files) {
    super(files);
    // Codex takes a home inside the temporary folder for unsafe, so that is made a sibling.
    this.env.TMPDIR = join(this.base, 'tmp');
    mkdirSync(this.env.TMPDIR);
    const folders = [...hosts.map(binFolderOf), dirname(process.execPath), '/usr/bin', '/bin'];
    this.env.PATH = folders.join(delimiter);
    this.hosts = hosts;
    for (const host of hosts) DRIVERS[host].prepare(this);
  }

  /** Runs the real `pair setup` for the stage's hosts, and puts its launcher on the PATH. */
  setUp(flags = []) {
    const { launcher } = this.json(['setup', ...this.hosts.map(nameOf), ...flags]);
    this.env.PATH = dirname(launcher) + delimiter + this.env.PATH;
    return this;
  }

  /** An agent that has been given its first prompt. */
  async agent(host, options) {
    const agent = new Agent(this, host);
    this.#running.push(agent);
    await agent.start(options);
    return agent;
  }

  /** Runs `pair` as the person does, in a terminal, and gives what that showed. */
  async person(...args) {
    const command = ['sh', '-c', '"$@"; echo "exit $?"', 'sh', process.execPath, PAIR_BIN, ...args];
    const terminal = new Terminal(command, { cwd: this.root, env: this.env });
    this.#running.push(terminal);
    await until(() => /^exit \d+/m.test(terminal.screen()), terminal.screen);
    return terminal.screen();
  }

  async close() {
    await Promise.all(this.#running.map((each) => each.kill()));
    for (const host of this.hosts) DRIVERS[host].leftoverPids?.(this).forEach(killGroup);
    this.remove();
  }
}

// Two ways to run a program: with pipes, or in a real terminal. Both offer the same methods.
import { spawn, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { until } from './waiting.mjs';

export const hasTmux = () => spawnSync('tmux', ['-V']).status === 0;

function killGroup(pid) {
  try {
    process.kill(-pid, 'SIGKILL');
  } catch (error) {
    if (error.code !== 'ESRCH') throw error;
  }
}

export class Pipes {
  #child;
  #output = '';
  #hasEnded = false;

  constructor([command, ...args], { cwd, env }) {
    // In a group of its own, so that one signal also ends its servers and shells.
    this.#child = spawn(command, args, { cwd, env, detached: true });
    this.#child.stdin.on('error', () => {});
    this.#child.on('exit', () => {
      this.#hasEnded = true;
    });
    for (const stream of [this.#child.stdout, this.#child.stderr]) {
      stream.setEncoding('utf8').on('data', (text) => {
        this.#output += text;
      });
    }
  }

  screen = () => this.#output;
  hasEnded = () => this.#hasEnded;
  enter = (line) => this.#child.stdin.write(`${line}\n`);
  endInput = () => this.#child.stdin.end();
  kill = () => killGroup(this.#child.pid);
}

let terminals = 0;

/** A tmux server of its own, whose ancestors include no host, as in the person's terminal. */
export class Terminal {
  #tmux;

  constructor(command, { cwd, env }) {
    const socket = join(env.TMPDIR, `tmux-${++terminals}`);
    const options = { cwd, env: { ...env, LANG: 'C.UTF-8' }, encoding: 'utf8' };
    this.#tmux = (...args) => spawnSync('tmux', ['-S', socket, ...args], options).stdout;
    const keepScreen = ['set-option', '-g', 'remain-on-exit', 'on', ';'];
    this.#tmux(...keepScreen, 'new-session', '-d', '-x', '200', '-y', '60', ...command);
  }

  screen = () => this.#tmux('capture-pane', '-p', '-J', '-S', '-');
  hasEnded = () => this.#tmux('display', '-p', '#{pane_dead}').trim() !== '0';
  press = (key) => this.#tmux('send-keys', key);

  sees(text) {
    return until(
      () => this.screen().includes(text),
      () => `The terminal never showed "${text}":\n${this.screen()}`,
    );
  }

  /** A dialog ignores keys for its first moments. */
  async pressUntilGone(key, text) {
    await this.sees(text);
    const isGone = () => {
      if (!this.screen().includes(text)) return true;
      this.press(key);
      return false;
    };
    await until(isGone, () => `The terminal kept showing "${text}":\n${this.screen()}`);
  }

  async enter(line) {
    this.#tmux('send-keys', '-l', line);
    await this.sees(line);
    this.press('Enter');
  }

  kill() {
    if (!this.hasEnded()) killGroup(Number(this.#tmux('display', '-p', '#{pane_pid}')));
    this.#tmux('kill-server');
  }
}

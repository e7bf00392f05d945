// Two ways to run a program: with pipes, or in a real terminal. Both offer the same methods.
import { spawn, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from './waiting.mjs';

export const hasTmux = () => spawnSync('tmux', ['-V']).status === 0;

export function killGroup(pid) {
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

const KEY_PAUSE_MS = 400;
let terminals = 0;

/** A tmux server of its own, whose ancestors include no host, as in the person's terminal. */
export class Terminal {
  #tmux;

  constructor(command, { cwd, env }) {
    const socket = join(env.TMPDIR, `tmux-${++terminals}`);
    const options = { cwd, env: { ...env, LANG: 'C.UTF-8' }, encoding: 'utf8' };
    this.#tmux = (...args) => spawnSync('tmux', ['-S', socket, ...args], options).stdout ?? '';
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

  /** Picks a line of a menu. A menu ignores keys for its first moments, so they are repeated. */
  async choose(label) {
    await this.sees(label);
    const isSelected = () => ['❯', '›'].some((mark) => this.screen().includes(`${mark} ${label}`));
    await this.#pressUntil('Down', isSelected);
    await this.#pressUntil('Enter', () => !this.screen().includes(label));
  }

  async enter(line) {
    this.#tmux('send-keys', '-l', line);
    await this.sees(line);
    // An Enter that follows text at once is taken for part of a paste.
    await sleep(KEY_PAUSE_MS);
    this.press('Enter');
  }

  #pressUntil(key, check) {
    const attempt = async () => {
      if (check()) return true;
      this.press(key);
      await sleep(KEY_PAUSE_MS);
      return check();
    };
    return until(attempt, () => `${key} had no effect on:\n${this.screen()}`);
  }

  kill() {
    if (!this.hasEnded()) killGroup(Number(this.#tmux('display', '-p', '#{pane_pid}')));
    this.#tmux('kill-server');
  }
}

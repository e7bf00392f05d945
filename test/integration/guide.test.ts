// Plays docs/guide.md with the built CLI, and compares each block with what really happens.
import { readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchRepo } from '../support/fixtures';
import { ScriptedHost } from '../support/hooked.mjs';
import { asPerson } from '../support/person.mjs';
import { PROJECT } from '../support/scratch.mjs';
import { Upstream } from '../support/upstream';

const FILE = 'cart.js';
const REMOTE = 'https://git.example.com/you/shop.git';
const PROMPTS = { claude: 'Round the total to cents', codex: 'Make shipping free from 50' };

const guide = readFileSync(join(PROJECT, 'docs', 'guide.md'), 'utf8');
const blocks = [...guide.matchAll(/^```(js|diff|console)\n(.*?)^```$/gms)].map(
  ([, kind, text]) => ({ kind, text }),
);

/** Commit ids and ages differ from run to run. */
const steady = (text) =>
  text.replace(/\b[0-9a-f]{7}\b/g, '<commit>').replace(/just now|\d+[sm] ago/g, '<age>');

class Stage {
  constructor(content) {
    const scratch = scratchRepo({ [FILE]: content });
    this.scratch = scratch;
    this.upstream = new Upstream(scratch);
    this.agents = new Map();
    // The remote has a forge's address, and git can reach only the folder that stands in for it.
    scratch.git('remote', 'set-url', 'origin', REMOTE);
    scratch.git('config', `url.${this.upstream.bare}.insteadOf`, REMOTE);
    scratch.env.GIT_ALLOW_PROTOCOL = 'file';
    scratch.env.PATH = join(scratch.home, '.local/share/pair/bin') + delimiter + scratch.env.PATH;
  }

  async agent(name) {
    if (!this.agents.has(name)) {
      this.agents.set(name, await new ScriptedHost(this.scratch, name).prompt(PROMPTS[name]));
    }
    return this.agents.get(name);
  }

  /** A hunk whose header names its author, as in `@@ claude @@`. */
  async edit(hunk) {
    const [header, ...lines] = hunk.trimEnd().split('\n');
    const without = (sign) =>
      lines.flatMap((line) => (line.startsWith(sign) ? [] : [line.slice(1)])).join('\n');
    const agent = await this.agent(header.split(' ')[1]);
    expect(this.scratch.read(FILE)).toContain(without('+'));
    expect(await agent.edit(FILE, without('+'), without('-'))).not.toHaveProperty('refusal');
  }

  /** What a command shows. One without a name before its `$` is the person's. */
  async run(name, command) {
    // The guide has the reader merge the first pull request on the forge at this point.
    if (command === 'pair pull') this.upstream.merge('rounding');
    const shown = name ? await this.runAsAgent(name, command) : await this.runAsPerson(command);
    return shown.replaceAll(this.scratch.home, '~').replaceAll(this.scratch.root, '~/shop');
  }

  async runAsPerson(command) {
    const [program, ...args] = command.split(' ');
    if (program === 'git') return this.scratch.git(...args);
    const { status, output } = await asPerson(this.scratch, args);
    expect(status, output).toBe(0);
    return output;
  }

  async runAsAgent(name, command) {
    const agent = await this.agent(name);
    let shown = '';
    const { refusal } = await agent.call('run_shell_command', { command }, async () => {
      const shell = this.scratch.spawn('sh', ['-c', command], { env: { PAIR_AGENT: name } });
      const { status, stdout, stderr } = await shell.done;
      expect(status, stderr).toBe(0);
      shown = stdout + stderr;
    });
    return refusal ? `${refusal}\n` : shown;
  }

  /** Runs the commands of a console block, and gives the block as it should read. */
  async transcript(block) {
    let text = '';
    for (const [line, name, command] of block.matchAll(/^(\w*)\$ (.*)\n/gm)) {
      text += line + (await this.run(name, command));
    }
    return text;
  }
}

test.skipIf(process.platform === 'win32')('the guide shows what its commands print', async () => {
  const [file, ...steps] = blocks;
  const stage = new Stage(file.text);
  for (const { kind, text } of steps) {
    if (kind === 'diff') await stage.edit(text);
    else expect.soft(steady(await stage.transcript(text))).toBe(steady(text));
  }
  const { upstream } = stage;
  upstream.merge('shipping');
  expect(upstream.git('show', `HEAD:${FILE}`)).toBe(stage.scratch.read(FILE));
});

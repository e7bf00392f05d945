import { onTestFinished, test } from 'vitest';
import { hasTmux } from './consoles.mjs';
import { isProvisioned } from './provision.mjs';
import { Stage } from './stage.mjs';

export const REFUSED = 'Pair refused this call';

export const A_JS = `export function first() {
  return 'first';
}

export function second() {
  return 'second';
}
`;
export const FILES = { 'src/a.js': A_JS, 'src/b.js': 'export const b = 1;\n' };

/** Tests that are skipped unless these hosts are there. `terminal` asks for tmux. */
export function testWith(...needs) {
  return test.skipIf(
    !needs.every((need) => (need === 'terminal' ? hasTmux() : isProvisioned(need))),
  );
}

/** A stage that is cleared when the test ends. Pair is not set up on it yet. */
export function bareStage(hosts, files = FILES) {
  const stage = new Stage(hosts, files);
  onTestFinished(() => stage.close());
  return stage;
}

export function stageFor(hosts, files) {
  return bareStage(hosts, files).setUp();
}

/** An agent in mid-turn, that has changed one line of src/a.js and created src/new.js. */
export async function agentAtWork(stage, host = 'claude', options = {}) {
  const agent = await stage.agent(host, { prompt: 'Rework the first function.', ...options });
  await agent.edit('src/a.js', "  return 'first';", "  return 'by A';");
  await agent.write('src/new.js', 'export const made = "by A";\n');
  return agent;
}

/** All that a refused call must leave as it was. */
export function checkoutState(stage) {
  return {
    files: ['src/a.js', 'src/new.js'].map((path) => stage.read(path)),
    status: stage.git('status', '--porcelain', '--branch'),
    head: stage.git('rev-parse', 'HEAD'),
    stashes: stage.git('stash', 'list'),
  };
}

export function participants(stage) {
  return stage.json(['status']).participants;
}

/** The lines that Pair credits to an agent, as a patch. */
export function linesBy(stage, name) {
  const { stdout } = stage.pair(['diff', '--by', name]);
  return stdout.match(/^[-+](?![-+]{2} ).*/gm) ?? [];
}

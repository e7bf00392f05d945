import { setTimeout as sleep } from 'node:timers/promises';
import { ScriptedHost } from '../../test/support/hooked.mjs';
import { connectMcp } from '../../test/support/mcp.mjs';
import { CART, CART_TEST } from './repo.mjs';

const DISCOUNT = `const CODES = { WELCOME: 0.1 };

export function discounted(cents, code) {
  return Math.round(cents * (1 - (CODES[code] ?? 0)));
}
`;

const QUANTITY_CHECK = `    if (quantity < 1) {
      throw new RangeError('Too few');
    }
`;

const EMPTY_CART_TEST = `
test('an empty cart costs nothing', () => {
  assert.equal(total({ lines: [] }), 0);
});
`;

/** Three scripted agents: one runs the CLI, one calls the MCP server, and one has hooks. */
export async function connectAgents(demo, log = () => {}) {
  const connection = await connectMcp(demo, { agent: 'mcp-demo' });
  const host = new ScriptedHost(demo, 'hook-demo');
  const report = (name, text) => {
    log(`[scripted ${name}] ${text.trim().split('\n')[0]}`);
    return text;
  };
  return {
    connection,
    /** Runs `act` on a host that fires the real hooks. */
    async hooked(act) {
      const { refusal, told, stdout } = await act(host);
      const words = refusal ?? told ?? stdout;
      if (words) report('hook-demo', words.trim().split('\n', 2).join(' '));
    },
    async shell(...args) {
      const { stdout, stderr } = await demo.start(['--agent', 'shell-demo', ...args]).done;
      return report('shell-demo', stdout || stderr);
    },
    mcp: async (tool, input) => report('mcp-demo', (await connection.call(tool, input)).text),
  };
}

/**
 * Two divide a feature, meet at one file, hand it over, and each commit to a branch. The third is
 * refused that file, then overwrites another's tests by accident and restores them.
 */
export async function playDemo(demo, { shell, mcp, hooked }, pauseMs) {
  const withDiscount = `import { discounted } from './discount.js';\n${CART}`.replace(
    'return sum',
    'return discounted(sum, cart.code)',
  );
  const steps = [
    () => shell('say', 'Adding discount codes to `total()`.', '--kind', 'intent'),
    () => shell('claim', 'src/cart.js', 'src/discount.js', '--note', 'discount codes'),
    () => mcp('claim', { paths: ['test'], note: 'edge cases' }),
    () => demo.write({ 'src/discount.js': DISCOUNT, 'src/cart.js': withDiscount }),
    () => demo.write({ 'test/cart.test.js': CART_TEST + EMPTY_CART_TEST }),
    () => hooked((host) => host.prompt('Raise the prices')),
    () => hooked((host) => host.edit('src/prices.js', 'tea: 450', 'tea: 480')),
    () => hooked((host) => host.edit('src/cart.js', 'let sum = 0', 'let sum = 50')),
    () => mcp('release', { paths: ['test'] }),
    () => hooked((host) => host.runScript('tools/reset-tests.js')),
    () => hooked(() => demo.start(['--agent', 'hook-demo', 'restore', 'test']).done),
    () => mcp('claim', { paths: ['src/cart.js'], note: 'reject bad quantities' }),
    () =>
      mcp('say', {
        text: 'I need `src/cart.js:7` next, to reject bad quantities. Are you nearly done?',
        kind: 'question',
        to: 'shell-demo',
      }),
    () =>
      shell(
        'say',
        'It is yours. Codes live in src/discount.js.',
        '--kind',
        'done',
        '--to',
        'mcp-demo',
      ),
    () => shell('release', 'src/cart.js'),
    () => mcp('claim', { paths: ['src/cart.js'], note: 'reject bad quantities', wait: 10 }),
    () =>
      demo.write({
        'src/cart.js': withDiscount.replace('    sum +=', `${QUANTITY_CHECK}    sum +=`),
      }),
    () => shell('switch', 'discount-codes'),
    () => shell('commit', '-m', 'Add discount codes'),
    () => mcp('branch', { action: 'switch', branch: 'bad-quantities' }),
    () => mcp('commit', { message: 'Reject bad quantities', paths: ['src/cart.js'] }),
    () =>
      shell(
        'say',
        'May a customer use **two codes** at once?',
        '--kind',
        'question',
        '--to',
        'human',
      ),
  ];
  for (const step of steps) {
    await sleep(pauseMs);
    await step();
  }
}

/** Answers the person for as long as the demo runs. */
export async function answerThePerson(demo, { shell }) {
  const pair = async (...args) => {
    const { stdout } = await demo.start(['--json', '--agent', 'shell-demo', ...args]).done;
    return JSON.parse(stdout);
  };
  let since = new Date(0).toISOString();
  for (;;) {
    const { events, cursor } = await pair('board', '--since', since, '--limit', '1000');
    since = cursor;
    const last = events.findLast(
      ({ agent, kind }) => agent === 'human' && !/claim|release/.test(kind),
    );
    if (last)
      await shell(
        'say',
        'Got it. I am only a script, but a real agent would act on that.',
        '--reply-to',
        last.id,
      );
    await pair('wait', '--timeout', '20');
  }
}

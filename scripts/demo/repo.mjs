import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { Scratch } from '../../test/support/scratch.mjs';

export const CART = `import { priceOf } from './prices.js';

/** The cart's total, in cents. */
export function total(cart) {
  let sum = 0;
  for (const { item, quantity } of cart.lines) {
    sum += priceOf(item) * quantity;
  }
  return sum;
}
`;

export const CART_TEST = `import assert from 'node:assert/strict';
import { test } from 'node:test';
import { total } from '../src/cart.js';

test('adds up the lines', () => {
  assert.equal(total({ lines: [{ item: 'tea', quantity: 2 }] }), 900);
});
`;

const PRICES = `const PRICES = { tea: 450, coffee: 620, cocoa: 540 };

export function priceOf(item) {
  return PRICES[item];
}
`;

const RESET_TESTS = `import { execFileSync } from 'node:child_process';

execFileSync('git', ['checkout', 'HEAD', '--', 'test']);
`;

const README = `# Demo shop

A throwaway repository. The agents are scripts, not models: \`shell-demo\` runs the real \`pair\`
command, \`mcp-demo\` calls the real MCP server, and \`hook-demo\` fires the real hooks.

- Open the Pair view in the activity bar, and click a file under an author.
- Open src/cart.js, and hover over a marked line.
- Type in a file that has a badge.
- Right-click a branch under its author, and publish or park it.
- Run \`pair status\` in a terminal.
`;

/** A small project in a temporary folder. */
export function createDemoRepo() {
  const demo = new Scratch();
  const root = join(demo.base, 'demo-shop');
  renameSync(demo.root, root);
  demo.root = root;
  demo.git('config', 'user.name', 'Demo');
  demo.commit({ 'README.md': README, 'package.json': '{ "type": "module" }\n' }, 'Start the shop');
  demo.commit({ 'src/prices.js': PRICES, 'src/cart.js': CART }, 'Add the cart and its prices');
  demo.commit(
    { 'test/cart.test.js': CART_TEST, 'tools/reset-tests.js': RESET_TESTS },
    'Test the total',
  );
  const remote = join(demo.base, 'origin.git');
  demo.git('init', '-q', '--bare', remote);
  demo.git('remote', 'add', 'origin', remote);
  demo.git('push', '-qu', 'origin', 'main');
  return demo;
}

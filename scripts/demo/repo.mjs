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

const README = `# Demo shop

A throwaway repository. The agents \`shell-demo\` and \`mcp-demo\` are scripts, not models.
One runs the real \`pair\` command, and the other calls the real MCP server.

- Open the Pair view in the activity bar, and post a message.
- Type in a file that has a badge.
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
  demo.commit({ 'test/cart.test.js': CART_TEST }, 'Test the total');
  return demo;
}

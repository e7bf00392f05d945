import { defineConfig } from 'vitest/config';

// Generous limits: a slow machine must not fail a test, and no test asserts a time.
const patience = {
  testTimeout: 120_000,
  hookTimeout: 120_000,
  expect: { poll: { timeout: 30_000 } },
};

const project = (name, options) => ({
  test: { name, include: [`test/${name}/**/*.test.ts`], ...patience, ...options },
});

export default defineConfig({
  test: {
    maxWorkers: 3,
    projects: [project('unit', { isolate: false }), project('integration', { isolate: false })],
  },
});

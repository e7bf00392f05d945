import { join } from 'node:path';
import { defineConfig } from 'vitest/config';
import { GIT_CONFIG, PROJECT } from './test/support/scratch.mjs';

// Generous limits: a slow machine must not fail a test, and no test asserts a time.
const patience = {
  testTimeout: 120_000,
  hookTimeout: 120_000,
  expect: { poll: { timeout: 30_000 } },
};

/** A test's own process must not use the developer's git settings, nor write in their home. */
const env = {
  HOME: join(PROJECT, '.cache', 'home'),
  USERPROFILE: join(PROJECT, '.cache', 'home'),
  GIT_CONFIG_GLOBAL: GIT_CONFIG,
  GIT_CONFIG_NOSYSTEM: '1',
  XDG_CONFIG_HOME: join(PROJECT, '.cache', 'no-settings'),
};

const project = (name, options) => ({
  test: { name, include: [`test/${name}/**/*.test.ts`], ...patience, ...options },
});

/** One worker runs all of its files, so that they share one browser and one editor. */
const browserProject = (name, groupOrder) =>
  project(name, {
    include: [`test/browser/${name}/**/*.test.ts`],
    isolate: false,
    maxWorkers: 1,
    sequence: { groupOrder },
  });

export default defineConfig({
  test: {
    maxWorkers: 3,
    projects: [
      project('unit', { isolate: false, env }),
      project('integration', { isolate: false, env }),
      browserProject('dashboard', 1),
      browserProject('workbench', 2),
    ],
  },
});

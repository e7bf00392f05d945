import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchRepo } from '../support/fixtures';
import { PROJECT } from '../support/scratch.mjs';

const SOUND = {
  'core/README.md': '| `low` |\n| `high` |\n',
  'core/low/README.md': '| `door.ts` |\n',
  'core/low/door.ts': "import './inner/part';",
  'core/low/inner/part.ts': '',
  'core/high/README.md': '| `door.ts` |\n',
  'core/high/door.ts': "import '../low/door';",
  'cli/main.ts': "import '../core/high/door';",
};

function lint(changes) {
  const scratch = scratchRepo();
  scratch.write({ ...SOUND, ...changes });
  const script = join(PROJECT, 'scripts', 'layers.mjs');
  return spawnSync(process.execPath, [script, scratch.root], { encoding: 'utf8' });
}

test('imports that follow the layers pass', () => {
  expect(lint({})).toMatchObject({ status: 0, stderr: '' });
});

test.each([
  ['core/low/up.ts', "import { a } from '../high/door';", 'high is built on low'],
  ['core/low/up.ts', "import type { A } from '../high/door';", 'high is built on low'],
  ['core/low/up.ts', "const a = () => import('../high/door');", 'high is built on low'],
  ['core/low/up.ts', "type A = import('../high/door').A;", 'high is built on low'],
  ['core/low/up.ts', "export { a } from '../high/door';", 'high is built on low'],
  ['cli/other.ts', "import '../core/low/inner/part';", 'core/low/README.md does not list'],
  ['core/low/inner/part.ts', "import type { A } from '../door';", 'in a circle'],
  ['core/loose.ts', '', 'lies in no layer'],
  ['cli/main.ts', '', 'nothing outside imports it'],
])('%s with `%s` fails', (file, text, fault) => {
  expect(lint({ [file]: text })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(fault),
  });
});

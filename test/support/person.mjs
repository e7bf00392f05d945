import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { PAIR_BIN } from './scratch.mjs';

const quote = (text) => `'${text.replaceAll("'", `'\\''`)}'`;
let runs = 0;

/**
 * Runs the built CLI as the person would: at a terminal, and with no host above it. The command is
 * orphaned first, since an agent may be what runs these tests.
 */
export async function asPerson(scratch, args) {
  const report = join(scratch.base, `person-${++runs}`);
  const pair = [process.execPath, PAIR_BIN, ...args].map(quote).join(' ');
  const inTerminal =
    process.platform === 'darwin'
      ? `script -q /dev/null ${pair}`
      : `script -qec ${quote(pair)} /dev/null`;
  const afterParent = 'while kill -0 $$ 2>/dev/null; do sleep 0.01; done';
  const script = `(${afterParent}; ${inTerminal} >${report}.out; echo $? >${report}) &`;
  spawnSync('sh', ['-c', script], { cwd: scratch.root, env: scratch.env, stdio: 'ignore' });

  for (;;) {
    await sleep(15);
    const status = readIfThere(report);
    if (!status) continue;
    return {
      status: Number(status),
      output: readIfThere(`${report}.out`).replaceAll('\r\n', '\n'),
    };
  }
}

function readIfThere(path) {
  try {
    return readFileSync(path, 'utf8');
  } catch {
    return '';
  }
}

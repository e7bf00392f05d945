import { posix } from 'node:path';
import { type Call, noteStep, noteUnknown, onlyReads, pathOf } from '../model/call';
import { listFolder, statsOf } from '../model/disk';
import { isResolved, UNRESOLVED } from '../model/reading';
import { fork, type Outcome, type Shell } from '../model/shell';
import { type FindAction, type Found, readFind, type Search } from './find-expression';

const OTHER_WRITERS = /^-(fprint0?|fprintf|fls|ok|okdir)$/;

/** Walks the folders only when something is written, or when another command takes the output. */
export function find(call: Call): Outcome {
  if (call.args.some((arg) => OTHER_WRITERS.test(arg))) noteUnknown(call);
  const search = readFind(call.args);
  const isExact = search.isExact && search.roots.every((root) => isResolved(pathOf(call, root)));
  const writes = (action: FindAction) =>
    !onlyReads(call.shell, (shell) => perform({ ...call, shell }, action, [UNRESOLVED]));

  if (search.actions.some(writes)) {
    if (isExact) walk(call, search);
    for (const action of search.actions)
      perform(call, action, isExact ? action.paths : [UNRESOLVED]);
    return {};
  }
  if (!isExact || search.actions.some((action) => action.kind !== 'print')) return {};
  const output = () => {
    const again = readFind(call.args);
    walk(call, again);
    return again.actions.flatMap(({ paths }) => paths.map((path) => `${path}\n`)).join('');
  };
  return { output };
}

function walk(call: Call, { roots, test, minDepth, maxDepth }: Search): void {
  const visit = (path: string, type: Found['type'], depth: number) => {
    call.shell.budget.spend(1);
    const found: Found = { path, absolute: pathOf(call, path), type, isPruned: false };
    if (depth >= minDepth) test(found);
    if (!type.isDirectory() || found.isPruned || depth >= maxDepth) return;
    const prefix = path.endsWith('/') ? path : `${path}/`;
    for (const entry of listFolder(found.absolute)) visit(prefix + entry.name, entry, depth + 1);
  };
  for (const root of roots) {
    const stats = statsOf(pathOf(call, root));
    if (stats) visit(root, stats, 0);
  }
}

function perform(call: Call, { kind, argv, isBatch }: FindAction, paths: string[]): void {
  const run = (shell: Shell, path: string) =>
    call.runner.run(
      shell,
      argv.map((arg) => arg.split('{}').join(path)),
    );
  if (kind === 'exec' && isBatch) {
    if (paths.length > 0) call.runner.run(fork(call.shell), [...argv.slice(0, -1), ...paths]);
    return;
  }
  for (const path of paths) {
    if (kind === 'delete') noteStep(call, { kind: 'remove', path: pathOf(call, path) });
    if (kind === 'exec') run(fork(call.shell), path);
    if (kind === 'execdir') {
      const cwd = isResolved(path) ? pathOf(call, posix.dirname(path)) : UNRESOLVED;
      run(fork(call.shell, { cwd }), `./${posix.basename(path)}`);
    }
  }
}

import { connect } from 'node:net';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { installSmallExtension } from '../support/small-extension.mjs';

/** Runs in the extension host, and passes each request on to that process's own inspector. */
function serveInspector(socketPath) {
  const session = new (require('node:inspector').Session)();
  session.connect();
  const serve = (socket) =>
    socket.once('data', (request) => {
      const { method, params } = JSON.parse(request);
      session.post(method, params, (_error, result) => socket.end(JSON.stringify(result ?? {})));
    });
  require('node:net').createServer(serve).listen(socketPath);
}

/** Adds a second extension to the scratch editor, before it starts, which measures the host. */
export function installProbe(scratch) {
  const socketPath = join(scratch.base, 'probe.sock');
  installSmallExtension(
    join(scratch.base, 'editor', 'extensions'),
    'probe',
    serveInspector,
    socketPath,
  );

  function ask(method, params) {
    const socket = connect(socketPath);
    socket.write(JSON.stringify({ method, params }));
    return json(socket);
  }
  return {
    async heapMegabytes() {
      await ask('HeapProfiler.collectGarbage');
      return (await ask('Runtime.getHeapUsage')).usedSize / 2 ** 20;
    },
    async longestStalls(work) {
      await ask('Profiler.enable');
      await ask('Profiler.start');
      await work();
      return stallsIn((await ask('Profiler.stop')).profile);
    },
  };
}

/**
 * The longest stretch without rest, in milliseconds: of those that hold any of Pair's code, and of
 * the others. `own` is the most that Pair's code took of one. The first and the last stretch are the profiler's own.
 */
function stallsIn({ nodes, samples, timeDeltas }) {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const mark = (node, isBelowPair) => {
    node.isPair = isBelowPair || node.callFrame.url.includes('pair.pair-');
    for (const id of node.children ?? []) mark(byId.get(id), node.isPair);
  };
  mark(nodes[0], false);

  const stretches = [{ time: 0, own: 0 }];
  for (const [at, id] of samples.entries()) {
    const { callFrame, isPair } = byId.get(id);
    const last = stretches.at(-1);
    if (callFrame.functionName !== '(idle)') {
      const time = (timeDeltas[at + 1] ?? 0) / 1000;
      last.time += time;
      last.own += isPair ? time : 0;
      last.isPair ||= isPair;
    } else if (last.time > 0) stretches.push({ time: 0, own: 0 });
  }
  const longest = (isPair) =>
    Math.max(
      0,
      ...stretches
        .slice(1, -1)
        .filter((each) => each.isPair === isPair)
        .map(({ time }) => time),
    );
  return {
    pair: longest(true),
    others: longest(false),
    own: Math.max(...stretches.map(({ own }) => own)),
  };
}

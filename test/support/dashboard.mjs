import { PAIR_BIN } from './scratch.mjs';

/** Starts `pair ui` as a caller with no terminal. `scratch.remove()` ends it. */
export function startDashboard(scratch, args = ['--port', '0']) {
  return addressOf(scratch.start(['ui', ...args]));
}

/** Starts `pair ui` as the person: at a terminal, and with no agent's host among its ancestors. */
export function startDashboardAsPerson(scratch) {
  const env = { PAIR_NODE: process.execPath, PAIR_BIN };
  const terminal = 'exec "$PAIR_NODE" "$PAIR_BIN" ui --port 0';
  // The subshell ends at once, so `script` leaves this process tree.
  const orphan = 'exec 3<&0; (script -qec "$0" /dev/null <&3 & echo "pid $!")';
  const started = scratch.spawn('sh', ['-c', orphan, terminal], { env });
  return addressOf(started).then((dashboard) => ({
    ...dashboard,
    stop: () => process.kill(Number(/pid (\d+)/.exec(started.output.stdout)[1]), 'SIGKILL'),
  }));
}

function addressOf({ child, output, done }) {
  return new Promise((resolve, reject) => {
    child.stdout.on('data', () => {
      const [, url] = /(http:\S+\/)\s/.exec(output.stdout) ?? [];
      if (url) resolve({ url, output, child });
    });
    done.then(({ stderr }) => reject(new Error(stderr)));
  });
}

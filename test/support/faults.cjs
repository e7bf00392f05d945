// Preloaded into a `pair` process, to give it a wrong clock or a sudden death.
const fs = require('node:fs');

const skew = Number(process.env.CLOCK_SKEW_MS ?? 0);
const realNow = Date.now;
Date.now = () => realNow() + skew;

// Every stored change ends in a rename, so the nth one reaches each state that a kill can leave.
let renamesLeft = Number(process.env.KILL_AT_RENAME ?? Infinity);
const [replaced, overtaken] = process.env.WRITE_AFTER_REPLACING?.split(' ') ?? [];
const realRename = fs.renameSync;
fs.renameSync = (from, to) => {
  if (--renamesLeft === 0) process.kill(process.pid, 'SIGKILL');
  realRename(from, to);
  // As if someone wrote to one file just as Pair had replaced another.
  if (replaced && to.endsWith(replaced)) fs.appendFileSync(overtaken, 'meanwhile\n');
};

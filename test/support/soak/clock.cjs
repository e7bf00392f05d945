// Preloaded into each process of a soak. It moves the clock, and the times of files with it, as
// the file SOAK_CLOCK says: a list of [real time, skew from then on].
const fs = require('node:fs');

const realNow = Date.now;

function skewed(time) {
  const jumps = JSON.parse(fs.readFileSync(process.env.SOAK_CLOCK, 'utf8'));
  return time + jumps.findLast(([since]) => since <= time)[1];
}

Date.now = () => skewed(realNow());

for (const name of ['statSync', 'lstatSync', 'fstatSync']) {
  const real = fs[name];
  fs[name] = (...args) => {
    const stats = real(...args);
    if (!stats) return stats;
    return Object.assign(stats, { mtimeMs: skewed(stats.mtimeMs), ctimeMs: skewed(stats.ctimeMs) });
  };
}

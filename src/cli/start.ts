import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { Script } from 'node:vm';

// The `pair` bin. Compiling takes most of a command's time, so this picks the smallest bundle that
// serves the command and runs it from V8's code cache. The cache lies beside the bundles, where it
// is exactly as trustworthy as they are.

/** A hash of the bundles, set by the build. V8 itself checks only the length of the source. */
declare const BUILD_ID: string;
/** The commands that have a bundle of their own, set by the build. */
declare const FREQUENT_COMMANDS: string[];

const CACHE_FOLDER = `${__dirname}/cache`;
/** Enough for the hook after an edit to join the one before it, and for the next edit's. */
const REWRITES = 3;

// The editor's launchers set it to run us. It would break an Electron app that we start.
delete process.env.ELECTRON_RUN_AS_NODE;

const args = process.argv.slice(2);
const wantsHelp = args.some((arg) => /^(--help|--version|-h$)/.test(arg));
const command = commandIn(args);
const loaded = new Map<string, { exports: unknown }>();

/** Its words joined by a dash, such as `memory-add`. */
function commandIn(all: string[]): string {
  const isCommon = (arg: string, at: number) =>
    /^--(json|repo|agent)(=|$)/.test(arg) || /^--(repo|agent)$/.test(all[at - 1] ?? '');
  const [first = 'status', second = ''] = all.filter((arg, at) => !isCommon(arg, at));
  const name = ['memory', 'task', 'review'].includes(first) ? `${first}-${second}` : first;
  return /^[a-z-]{1,20}$/.test(name) ? name : 'other';
}

function load(specifier: string): unknown {
  if (specifier.startsWith('rest:')) {
    const rest = load('./rest.js') as Record<string, () => unknown>;
    return rest[specifier.slice('rest:'.length)]?.();
  }
  const known = loaded.get(specifier);
  if (known) return known.exports;
  const module = { exports: specifier.startsWith('./') ? {} : require(specifier) };
  loaded.set(specifier, module);
  if (specifier.startsWith('./')) {
    compile(specifier.slice(2)).runInThisContext()(module, module.exports, load, __dirname);
  }
  return module.exports;
}

function compile(bundle: string): Script {
  const filename = `${__dirname}/${bundle}`;
  const path = `${CACHE_FOLDER}/${BUILD_ID}-${process.versions.v8}-${process.arch}-${command}-${bundle}`;
  const text = readFileSync(filename, 'latin1');
  const cache = readCache(path);
  const source = `(function(module,exports,require,__dirname){${text}\n})`;
  const script = new Script(source, { filename, cachedData: cache?.data });

  // V8's cache holds only the functions that have run. A run that loaded a further module took a
  // new path through the code, so the cache is written again, and by the runs that follow it too.
  process.once('exit', (code) => {
    const valid = script.cachedDataRejected ? undefined : cache;
    const modules = [...new Set([...(valid?.modules ?? []), ...loaded.keys()])];
    const isAsBefore = valid && modules.length === valid.modules.length;
    const rewrites = isAsBefore ? valid.rewrites - 1 : REWRITES;
    if (code === 0 && !wantsHelp && rewrites >= 0) writeCache(path, [rewrites, ...modules], script);
  });
  return script;
}

function readCache(
  path: string,
): { rewrites: number; modules: string[]; data: Buffer } | undefined {
  try {
    const bytes = readFileSync(path);
    const end = bytes.indexOf('\n');
    const [rewrites, ...modules] = bytes.toString('latin1', 0, end).split(' ');
    return { rewrites: Number(rewrites), modules, data: bytes.subarray(end + 1) };
  } catch {
    return undefined;
  }
}

/** A read-only installation or a sandbox goes without. */
function writeCache(path: string, header: (number | string)[], script: Script): void {
  const staged = `${path}.${process.pid}-${Date.now()}`;
  try {
    mkdirSync(CACHE_FOLDER, { recursive: true });
    try {
      const bytes = Buffer.concat([
        Buffer.from(`${header.join(' ')}\n`),
        script.createCachedData(),
      ]);
      writeFileSync(staged, bytes, { flag: 'wx', flush: true });
      renameSync(staged, path);
    } finally {
      rmSync(staged, { force: true });
    }
  } catch {}
}

load(FREQUENT_COMMANDS.includes(command) ? `./cli-${command}.js` : './cli.js');

import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';

// The `pair` bin. Compiling takes most of a command's time, so this runs the bundles from V8's
// code cache. The cache lies beside them, where it is exactly as trustworthy as they are.

/** A hash of the bundles, set by the build. V8 itself checks only the length of the source. */
declare const BUILD_ID: string;

// The editor's launchers set it to run us. It would break an Electron app that we start.
delete process.env.ELECTRON_RUN_AS_NODE;

const args = process.argv.slice(2);
const command = args.find(
  (arg, index) => /^[a-z]+$/.test(arg) && !/^--(repo|agent)$/.test(args[index - 1] ?? ''),
);
const loaded = new Map<string, { exports: unknown }>();

function load(specifier: string): unknown {
  if (!specifier.startsWith('./')) return require(specifier);
  const known = loaded.get(specifier);
  if (known) return known.exports;

  const module = { exports: {} };
  loaded.set(specifier, module);
  compile(specifier.slice(2)).runInThisContext()(module, module.exports, load, __dirname);
  return module.exports;
}

function compile(bundle: string): Script {
  const filename = join(__dirname, bundle);
  const key = [BUILD_ID, process.versions.v8, process.arch, command ?? 'status', bundle].join('-');
  const cachePath = join(__dirname, 'cache', key);
  const source = `(function(module,exports,require,__dirname){${readFileSync(filename, 'utf8')}\n})`;
  const cachedData = readCache(cachePath);
  const script = new Script(source, { filename, cachedData });

  if (!cachedData || script.cachedDataRejected) {
    // Only a run that did its work has compiled what the next one needs.
    const isTypical = !args.includes('--help') && !args.includes('-h');
    process.once('exit', (code) => isTypical && code === 0 && writeCache(cachePath, script));
  }
  return script;
}

function readCache(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch {
    return undefined;
  }
}

/** A read-only installation or a sandbox goes without. */
function writeCache(path: string, script: Script): void {
  const staged = `${path}.${process.pid}-${Date.now()}`;
  try {
    mkdirSync(dirname(path), { recursive: true });
    try {
      writeFileSync(staged, script.createCachedData(), { flag: 'wx', flush: true });
      renameSync(staged, path);
    } finally {
      rmSync(staged, { force: true });
    }
  } catch {}
}

load('./cli.js');

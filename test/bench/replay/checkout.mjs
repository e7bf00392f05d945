// A scratch checkout in which agents edit, commit and undo, with Pair in this process.
import { createHash } from 'node:crypto';
import {
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { build } from 'esbuild';
import { PROJECT, Scratch } from '../../support/scratch.mjs';
import { mustRun } from '../measure.mjs';
import { replacementOf } from './edits.mjs';

const ENTRY = `
  export { handleHostEvent } from './src/core/guard/handle';
  export { createContext, locate, personContext } from './src/operations/context';
  export { perform } from './src/operations/perform';`;

/** Pair reads the environment once, so all runs share one home folder and one checkout. */
export async function withCheckout(use) {
  const scratch = new Scratch();
  const ownEnvironment = { ...process.env };
  try {
    const outfile = join(scratch.base, 'pair.cjs');
    const options = { bundle: true, platform: 'node', mainFields: ['module', 'main'], outfile };
    await build({ ...options, stdin: { contents: ENTRY, resolveDir: PROJECT } });
    setEnvironment(scratch.env);
    return await use(new Checkout(scratch, await import(pathToFileURL(outfile))));
  } finally {
    setEnvironment(ownEnvironment);
    scratch.remove();
  }
}

function setEnvironment(variables) {
  for (const name of Object.keys(process.env)) delete process.env[name];
  Object.assign(process.env, variables);
}

const callerOf = (author) => ({ session: { host: 'claude', id: `session-${author}` } });
const warn = () => {};
const quoted = (path) => `'./${path.replaceAll("'", `'\\''`)}'`;
const blobId = (text) =>
  createHash('sha1')
    .update(`blob ${Buffer.byteLength(text)}\0${text}`)
    .digest('hex');

class Checkout {
  #calls = 0;
  #objects = new Map();

  constructor(scratch, pair) {
    this.scratch = scratch;
    this.pair = pair;
  }

  /** Starts afresh at the run's first parent, with each author in the middle of a turn. */
  async start({ commits, files, otherWords }) {
    const { scratch } = this;
    this.#objects.clear();
    rmSync(scratch.root, { recursive: true });
    mkdirSync(scratch.root);
    scratch.git('init', '-q', '--template=');
    const present = files
      .map(({ versions }) => versions[0])
      .filter(({ text }) => text !== undefined);
    scratch.commit({
      'words-of-other-files.txt': `${otherWords.join('\n')}\n`,
      ...Object.fromEntries(present.map(({ path, text }) => [path, text])),
    });
    this.location = this.pair.locate(scratch.root, undefined, {});
    for (const author of commits.keys()) {
      await this.#hook(author, { type: 'session-start' });
      await this.#hook(author, { type: 'prompt', prompt: `task ${author}` });
    }
  }

  async #hook(author, event) {
    const answer = await this.pair.handleHostEvent({
      caller: callerOf(author),
      cwd: this.scratch.root,
      canAsk: false,
      canInform: event.type !== 'before-tool',
      pairCommand: 'pair',
      ...event,
    });
    await answer.confirm?.();
    return answer;
  }

  /** Makes the edit, under the person's pause if the guard refuses it. Gives the guard's reason. */
  async edit(edit) {
    const refusal = await this.#attempt(edit);
    if (refusal === undefined) return undefined;
    const person = this.pair.personContext(this.location.repo, warn);
    await this.pair.perform('pause', { minutes: 1 }, person);
    const again = await this.#attempt(edit);
    if (again !== undefined) throw new Error(`Refused during a pause: ${again}`);
    await this.pair.perform('pause', { minutes: 0 }, person);
    return refusal;
  }

  async #attempt(edit) {
    const { scratch } = this;
    const isMove = edit.kind === 'move';
    if (isMove) mkdirSync(dirname(scratch.path(edit.to)), { recursive: true });
    const call = isMove
      ? { type: 'shell', command: `mv ${quoted(edit.path)} ${quoted(edit.to)}` }
      : { type: 'edit', edits: [this.#asToolEdit(edit)] };
    const callId = `call-${++this.#calls}`;
    const { ruling } = await this.#hook(edit.author, { type: 'before-tool', callId, call });
    if (ruling) return ruling.reason;
    if (isMove) renameSync(scratch.path(edit.path), scratch.path(edit.to));
    else if (edit.kind === 'delete') rmSync(scratch.path(edit.path));
    else scratch.write({ [edit.path]: edit.after });
    await this.#hook(edit.author, { type: 'after-tool', callId, call });
    return undefined;
  }

  #asToolEdit(edit) {
    const { kind, after } = edit;
    const path = this.scratch.path(edit.path);
    if (kind === 'write') return { kind, path, content: after };
    if (kind === 'replace') return { kind, path, replacements: [replacementOf(edit)] };
    return { kind, path };
  }

  /** Commits or undoes as `author`. Gives Pair's error, if there is one. */
  async run(command, author) {
    const rest = { surface: 'cli', warn };
    const context = this.pair.createContext(this.location, callerOf(author), rest);
    const input = command === 'commit' ? { message: `Work of author ${author}` } : {};
    return this.pair.perform(command, input, context).then(
      () => undefined,
      (error) => error,
    );
  }

  /** `head` and `working` map paths to texts. Starting git takes most of a run, so this seldom does. */
  state() {
    const { scratch } = this;
    const commit = scratch.read(`.git/${scratch.read('.git/HEAD').slice('ref: '.length).trim()}`);
    const working = new Map(this.#pathsIn('').map((path) => [path, scratch.read(path)]));
    for (const text of working.values()) this.#objects.set(blobId(text), text);
    const head = this.#object(commit, () => this.#readHead());
    return { commit, head, working, index: readFileSync(scratch.path('.git/index')) };
  }

  /** What is staged in the `index` of a state. */
  entriesOf(index) {
    const env = { GIT_INDEX_FILE: join(this.scratch.base, 'index') };
    writeFileSync(env.GIT_INDEX_FILE, index);
    return String(mustRun(this.scratch, ['git', 'ls-files', '--stage'], { env }).stdout);
  }

  #readHead() {
    const { scratch } = this;
    const entries = scratch.git('ls-tree', '-r', '-z', 'HEAD').matchAll(/(\w+)\t([^\0]+)/g);
    const textOf = (id) => this.#object(id, () => scratch.git('cat-file', 'blob', id));
    return new Map([...entries].map(([, id, path]) => [path, textOf(id)]));
  }

  #object(id, read) {
    if (!this.#objects.has(id)) this.#objects.set(id, read());
    return this.#objects.get(id);
  }

  #pathsIn(folder) {
    return readdirSync(this.scratch.path(folder), { withFileTypes: true })
      .filter(({ name }) => name !== '.git' && name !== '.pair')
      .flatMap((entry) =>
        entry.isDirectory() ? this.#pathsIn(`${folder}${entry.name}/`) : [folder + entry.name],
      );
  }

  /** Calls `visit` for each item, each time with the checkout as it is now. */
  async forEachFromHere(items, visit) {
    const { base, root } = this.scratch;
    const saved = join(base, `saved-${++this.#calls}`);
    for (const [at, item] of items.entries()) {
      const isLast = at === items.length - 1;
      if (!isLast) cpSync(root, saved, { recursive: true, preserveTimestamps: true });
      await visit(item);
      if (isLast) break;
      rmSync(root, { recursive: true });
      renameSync(saved, root);
    }
  }
}

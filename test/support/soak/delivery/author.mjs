import { patchCall } from '../actions.mjs';
import { Session } from '../session.mjs';
import { difference, newWord, PATHS, without, wordsAt, workingWords } from './words.mjs';

/** The causes for which a command may stop. Any other is a fault. */
const STOPS =
  /depend|need both|conflict with|is stacked on|do not fit|changed just now|HEAD kept moving|was merged|is at work/;

/** An agent, and all that the model knows of its work. Its own calls come one after the other. */
export class Author {
  /** Its words that no commit has, each with its turn. */
  uncommitted = [];
  /** The words of its last commit, while that can be amended. */
  lastCommit;
  turn = 0;
  isParked = false;
  #branches = 0;

  constructor(world, id, { staysOnHead }) {
    Object.assign(this, { world, id, staysOnHead });
    this.session = new Session(world, id, { hooks: 'mcp', tools: 'mcp' });
  }

  async start() {
    await this.session.connect();
    await this.nextTurn();
    if (!this.staysOnHead) await this.nextBranch();
  }

  async nextTurn() {
    if (this.turn++ > 0) await this.session.hook('Stop', {});
    await this.session.hook('UserPromptSubmit', { prompt: `turn ${this.turn}` });
  }

  async nextBranch() {
    const branch = `${this.id}-${++this.#branches}`;
    while (!(await this.run('switch', branch)).result) {
      if (this.world.model.violations.length > 0) return;
    }
    Object.assign(this, { branch, lastCommit: undefined });
  }

  /** Gives `result` if it succeeded. After a kill, the next call has finished whatever was begun. */
  async run(...args) {
    const { model, auditor } = this.world;
    const { isKilled, isError, stdout, stderr } = await this.session.run([...args, '--json']);
    this.world.log.push(
      `${this.id}: ${args.join(' ')}: ${isKilled ? 'killed' : stdout.replace(/\s+/g, ' ').slice(0, 400)}`,
    );
    if (isKilled) {
      await auditor.run(['branches']);
      return { isKilled };
    }
    if (!isError) return { result: JSON.parse(stdout) };
    const isNamed = STOPS.test(stdout);
    model.check('a stop names its cause', isNamed, `${this.id} ${args}: ${stdout}${stderr}`);
    return {};
  }

  /**
   * Gives the new word, unless the guard refuses. Edits of one file take turns: if two overlap, as on a
   * busy machine, Pair may rightly not know the author. They do overlap with every other command.
   */
  write(random, subagent) {
    const { lastEdits } = this.world;
    const path = random.pick(PATHS);
    const edit = Promise.resolve(lastEdits.get(path)).then(() =>
      this.#edit(path, random, subagent),
    );
    lastEdits.set(path, edit);
    return edit;
  }

  async #edit(path, random, subagent) {
    const { scratch, model } = this.world;
    const word = newWord();
    const old = random.pick(scratch.read(path).split('\n').slice(0, -1));
    const lines = random.below(4) === 0 ? [`${old} ${word}`] : [old, word];
    const patch = [`*** Update File: ${path}`, '@@', `-${old}`, ...lines.map((line) => `+${line}`)];
    const fields = { ...patchCall(...patch), tool_use_id: word, agent_id: subagent?.id };
    const session = subagent?.session ?? this.session;
    if ((await session.hook('PreToolUse', fields)).refusal) return undefined;

    // As with a real tool, the edit fails if its line has changed since it was read.
    const now = scratch.read(path).split('\n');
    const at = now.indexOf(old);
    if (at >= 0) this.world.write(path, now.toSpliced(at, 1, ...lines).join('\n'));
    await session.hook('PostToolUse', fields);
    if (at < 0) return undefined;
    this.world.log.push(`${subagent?.id ?? this.id}: ${path}: ${lines.join(' / ')}`);
    model.words.set(word, this);
    return word;
  }

  /** The words and the flags of all its uncommitted changes, or of those of its latest turn. */
  select(random) {
    const turn = this.uncommitted.at(-1)?.turn;
    // A subagent's changes keep a turn of their own.
    const isByTurn = random.below(3) === 0 && this.uncommitted.every((each) => each.turn);
    const chosen = this.uncommitted.filter((each) => !isByTurn || each.turn === turn);
    return { words: chosen.map(({ word }) => word), flags: isByTurn ? ['--turn=last'] : [] };
  }

  /** `delegated` is a running subagent's word. It goes in only if the reply says that it was needed. */
  async commit(random, delegated) {
    const { scratch, model } = this.world;
    const { words, flags } = this.select(random);
    if (words.length === 0) return;
    const amended = this.branch && random.below(3) === 0 ? this.lastCommit : undefined;
    const amending = amended ? ['--amend'] : [];
    const { result, isKilled } = await this.run('commit', '-m', this.id, ...flags, ...amending);
    const there = wordsAt(scratch, result?.commit ?? this.branch ?? 'HEAD');
    const mayHaveDelegated = isKilled || result?.allowed.length > 0;
    if (mayHaveDelegated && there.includes(delegated)) words.push(delegated);
    const expected = [...(amended ?? []), ...words];
    if (result) {
      const fault = difference(without(there, wordsAt(scratch, `${result.commit}~`)), expected);
      model.check(
        'a commit is exactly its selection',
        !fault,
        `${this.id} ${result.commit}: ${fault}`,
      );
    } else if (!this.#tookEffect('commit', isKilled, words, without(words, there))) return;
    this.lastCommit = expected;
    this.#forget(words);
    for (const word of words) model.committedTo.set(word, this.branch ?? 'HEAD');
  }

  async undo(random) {
    const { scratch, model } = this.world;
    const { words, flags } = this.select(random);
    if (words.length === 0) return;
    const { result, isKilled } = await this.run('undo', ...flags);
    const left = without(words, without(words, workingWords(scratch)));
    if (result) model.check('an undo is exact', left.length === 0, `${this.id} left ${left}`);
    else if (!this.#tookEffect('undo', isKilled, words, left)) return;
    this.#forget(words);
    for (const word of words) model.words.delete(word);
  }

  /** For a command that did not report success. `untouched` are the words that it has not reached. */
  #tookEffect(command, isKilled, words, untouched) {
    const [isNone, isAll] = [untouched.length === words.length, untouched.length === 0];
    const detail = `${this.id}'s ${command} of ${words} did all but ${untouched}`;
    if (isKilled)
      this.world.model.check('a killed command is all or nothing', isNone || isAll, detail);
    else this.world.model.check('a stop changes nothing', isNone, detail);
    return isAll;
  }

  #forget(words) {
    this.uncommitted = this.uncommitted.filter(({ word }) => !words.includes(word));
  }
}

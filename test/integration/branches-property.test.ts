import fc from 'fast-check';
import { expect, test } from 'vitest';
import { agentsWithUpstream, changedLines, done } from '../support/upstream';

const PATHS = ['one.txt', 'two.txt'];
const TEXT = Array.from({ length: 6 }, (_, at) => `line ${at}\n`).join('');
const ACTIONS = ['commit', 'commit', 'amend', 'switch', 'park', 'pull', 'upstream', 'merge', 'git'];
const step = fc.record({
  who: fc.nat(1),
  action: fc.oneof(fc.constantFrom('add', 'add', 'change'), fc.constantFrom(...ACTIONS)),
  path: fc.constantFrom(...PATHS),
  at: fc.nat(30),
});
const RUNS = Number(process.env.PAIR_PROPERTY_RUNS ?? 4);

/** An agent, and the lines that it has written and not committed, and that each of its branches has. */
class Author {
  uncommitted = [];
  branches = new Map();

  constructor(agent) {
    this.agent = agent;
  }

  async begin() {
    this.branch = `${this.agent.id}${this.branches.size}`;
    this.branches.set(this.branch, []);
    await done(this.agent, 'switch', { branch: this.branch });
  }

  async resume() {
    if (this.isParked) await done(this.agent, 'switch', { branch: this.branch });
    this.isParked = false;
  }

  /** Applies its uncommitted changes to some lines. */
  after(lines) {
    return this.uncommitted.reduce(
      (soFar, { old, line }) => [...soFar.filter((each) => each !== old), line],
      lines,
    );
  }

  async commit(input) {
    if (this.uncommitted.length === 0) return;
    await done(this.agent, 'commit', input);
    this.branches.set(this.branch, this.after(this.branches.get(this.branch)));
    this.uncommitted = [];
  }
}

async function play(steps) {
  const { scratch, a, b, upstream } = await agentsWithUpstream({
    'one.txt': TEXT,
    'two.txt': TEXT,
  });
  const authors = [new Author(a), new Author(b)];
  for (const author of authors) await author.begin();
  const inserted = (text, at, line) => {
    const lines = text.match(/.*\n/g);
    return lines.toSpliced(at % (lines.length + 1), 0, `${line}\n`).join('');
  };
  // What upstream and the person have added, which every pull must bring and keep.
  const others = [];
  const pull = (author) => done(author.agent, 'pull');

  const actions = {
    async add(author, { path, at, line }) {
      expect((await author.agent.write(path, inserted(scratch.read(path), at, line))).verdict).toBe(
        'allow',
      );
      author.uncommitted.push({ line });
    },
    async change(author, { path, line }) {
      const own = author.after(author.branches.get(author.branch));
      const old = own.find((each) => scratch.read(path).includes(each));
      if (old === undefined) return;
      await author.agent.edit(path, old, line);
      author.uncommitted.push({ old, line });
    },
    commit: (author) => author.commit({ message: 'commit' }),
    amend: (author) =>
      author.commit({ message: 'amend', amend: author.branches.get(author.branch).length > 0 }),
    async switch(author) {
      await actions.commit(author);
      await author.begin();
    },
    async park(author) {
      await done(author.agent, 'park');
      author.isParked = true;
    },
    pull,
    upstream(_author, { path, at, line }) {
      others.push(`up ${line}`);
      upstream.push({ [path]: (text) => inserted(text, at, `up ${line}`) });
    },
    async merge(author) {
      await actions.commit(author);
      const { branch, branches } = author;
      if (branches.get(branch).length === 0) return;
      await pull(author);
      scratch.git('push', '-qf', 'origin', branch);
      upstream.merge(branch);
      others.push(...branches.get(branch));
      await pull(author);
      branches.set(branch, undefined);
      await author.begin();
    },
    git(_author, { at, line }) {
      if (at % 3 === 0) return scratch.git('add', '-A');
      scratch.git('reset', '-q');
      if (at % 3 === 1)
        return (
          scratch.git('stash', '-qu') + scratch.git('stash', 'list') &&
          scratch.git('stash', 'pop', '-q')
        );
      scratch.write({ [`${line}.md`]: 'by the person\n' });
      scratch.git('add', `${line}.md`);
      return scratch.git('commit', '-qm', 'by the person');
    },
  };

  for (const [turn, { who, action, ...place }] of steps.entries()) {
    const author = authors[who];
    await author.resume();
    await actions[action](author, { ...place, line: `${author.agent.id}-${turn}-word${turn}.` });
  }
  for (const author of authors) {
    await author.resume();
    await actions.commit(author);
  }
  await pull(authors[0]);

  const expected = [...others];
  for (const [branch, lines] of authors.flatMap(({ branches }) => [...branches])) {
    if (!lines) continue;
    expect(changedLines(scratch, `origin/main...${branch}`).sort(), branch).toEqual(
      lines.map((line) => `+${line}`).sort(),
    );
    expected.push(...lines);
  }
  const working = PATHS.flatMap((path) => scratch.read(path).split('\n').slice(0, -1));
  expect(working.sort()).toEqual([...expected, ...(TEXT + TEXT).split('\n').slice(0, -1)].sort());
}

test("under any mix of steps, each branch holds just its author's lines, and none is lost", async () => {
  const script = fc.array(step, { minLength: 18, maxLength: 24 });
  await fc.assert(fc.asyncProperty(script, play), {
    seed: 14,
    numRuns: RUNS,
    endOnFailure: RUNS < 10,
  });
}, 1_200_000);

import { mkdirSync, mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { getEntry, listEntries } from '../../src/core/memory/read';
import { addEntry, editEntry } from '../../src/core/memory/write';
import { readBoard } from '../../src/core/state/board/reader';
import { readFolds } from '../../src/core/state/folds/read';
import { withNames } from '../../src/core/state/folds/step';
import { objectionTo } from '../../src/core/state/folds/task-fold';
import { updateState } from '../../src/core/state/update';
import { postArrivals, toIncoming } from '../../src/core/sync/incoming';
import { receiveEntries, sendEntries } from '../../src/core/sync/memory';
import { localName, sharedName } from '../../src/core/sync/names';
import { toOutgoing } from '../../src/core/sync/outgoing';
import { pollInterval } from '../../src/core/sync/syncer';
import { postNewTask, postStep, withTimeline } from '../../src/core/team/task-steps';

// Real boards and memory folders. Git is left out, so that many orders of arrival fit in a second.

const PERSONS = ['one', 'two', 'three'];
const NAMES = PERSONS.flatMap((person) => [`claude@${person}`, `human@${person}`]);

class Checkout {
  history = [];
  read = new Map();
  offset = 0;

  constructor(base, person, skew) {
    const root = join(base, person);
    mkdirSync(join(root, '.git'), { recursive: true });
    this.person = person;
    this.repo = { root, ignoresCase: false };
    this.scope = { repo: this.repo, now: () => Date.now() + skew, warn() {} };
    this.run = { scope: this.scope, progress: { person, privateTasks: [] }, allows: () => true };
  }

  async record() {
    for (const { event, end } of readBoard(this.repo, (board) => [
      ...board.forwards(this.offset),
    ])) {
      const outgoing = await toOutgoing(this.run, event, { names: new Set(), wasOff: false });
      if (outgoing.event) this.history.push(JSON.stringify({ event: outgoing.event }));
      this.offset = end;
    }
    await sendEntries(this.run, async (memory) => this.history.push(JSON.stringify({ memory })));
  }

  /** Reads on in another's history, by at most `most` items. Says whether there were any. */
  async hear(other, most = Infinity) {
    if (other === this) return false;
    await other.record();
    const from = this.read.get(other) ?? 0;
    const items = other.history.slice(from, from + most).map((item) => JSON.parse(item));
    this.read.set(other, from + items.length);
    for (const { event, memory } of items) {
      if (memory) await receiveEntries(this.run, other.person, memory);
      else {
        const arrival = toIncoming(event, other.person, this.person);
        await updateState(this.scope, (draft) => postArrivals(draft, [arrival], this));
      }
    }
    return items.length > 0;
  }
}

/** Plays the moves on three checkouts, lets all news arrive, and hands them to `check`. */
async function play({ skews, moves }, { start, act, check }) {
  const base = realpathSync(mkdtempSync(join(tmpdir(), 'pair-test-')));
  try {
    const team = PERSONS.map((person, index) => new Checkout(base, person, skews[index]));
    await start(team[0]);
    await team[1].hear(team[0]);
    for (const { at, from, most, action } of moves) {
      await team[at].hear(team[from], most);
      await act(team[at], action);
    }
    for (let hasNews = true; hasNews; ) {
      hasNews = false;
      for (const each of team)
        for (const other of team) hasNews = (await each.hear(other)) || hasNews;
    }
    await check(team);
  } finally {
    rmSync(base, { recursive: true });
  }
}

const game = (action, length) =>
  fc.record({
    skews: fc.array(fc.integer({ min: -1e10, max: 1e10 }), { minLength: 3, maxLength: 3 }),
    moves: fc.array(fc.record({ at: fc.nat(2), from: fc.nat(2), most: fc.nat(4), action }), {
      minLength: length,
      maxLength: 2 * length,
    }),
  });

const name = fc.constantFrom(...NAMES);
const step = fc.oneof(
  fc.record({ type: fc.constant('take'), role: fc.constantFrom('driver', 'navigator') }),
  fc.record({ type: fc.constant('take'), role: fc.constant('driver'), replaces: name }),
  fc.record({ type: fc.constant('ask'), kind: fc.constant('plan'), reviewer: name }),
  fc.record({
    type: fc.constant('answer'),
    verdict: fc.constantFrom('agree', 'object', 'escalate'),
  }),
  fc.record({ type: fc.constant('resolve'), resolution: fc.constantFrom('continue', 'stop') }),
  fc.record({ type: fc.constantFrom('done', 'swap', 'fail') }),
);

test('every checkout reaches the same task state, and each loser is told', async () => {
  let losers = 0;
  const attempts = fc.array(fc.record({ by: fc.constantFrom('claude', 'human'), step }));
  const rules = {
    start: ({ scope }) =>
      updateState(scope, (draft) =>
        postNewTask(draft, 'human', 'task', { type: 'add', title: 'A task' }, { text: 'add' }),
      ),
    async act({ scope, repo, person }, tried) {
      const [task] = readFolds(repo).tasks;
      const allowed = tried
        .map(({ by, step }) => ({ by, step: withNames(step, (each) => localName(each, person)) }))
        .find(({ by, step }) => task && !objectionTo(task, by, step));
      if (!allowed) return;
      await updateState(scope, (draft) =>
        postStep(draft, allowed.by, 'task', allowed.step, { text: 'step' }),
      );
    },
    check(team) {
      const states = team.map(({ repo, person }) => {
        const task = withTimeline(repo, readFolds(repo).tasks[0]);
        const events = readBoard(repo, (board) => [...board.forwards(0)].map(({ event }) => event));
        const standing = task.timeline.map(({ event }) => event);
        for (const { id, agent, data, source } of events) {
          if (source || !data?.step || standing.includes(id)) continue;
          losers++;
          const isTold = (each) => each.agent === 'pair' && each.to === agent && +each.id > +id;
          expect(events.some(isTold)).toBe(true);
        }
        const shared = (each) => each && sharedName(each, person);
        return {
          roles: [task.driver, task.navigator, task.review?.reviewer].map(shared),
          state: [task.state, task.round, task.objections, Boolean(task.escalation)],
          steps: task.timeline.map(({ by, step }) => [shared(by), withNames(step, shared)]),
        };
      });
      expect(states.slice(1)).toEqual([states[0], states[0]]);
    },
  };
  const property = fc.asyncProperty(game(attempts, 12), (each) => play(each, rules));
  await fc.assert(property, { seed: 7, numRuns: 25 });
  expect(losers).toBeGreaterThan(10);
});

test('every checkout reaches the same memory, which holds every edit', async () => {
  let id: string;
  let edits: string[];
  const rules = {
    async start({ scope }) {
      edits = [];
      ({ id } = await addEntry(scope, { title: 'Ports', text: 'Start.', kind: 'fact', paths: [] }));
    },
    async act({ scope }, isEditing) {
      if (!isEditing || !(await listEntries(scope)).some((entry) => entry.id === id)) return;
      edits.push(`Edit ${edits.length}.`);
      await editEntry(scope, id, { append: edits.at(-1) });
    },
    async check(team) {
      const memories = [];
      for (const { scope } of team) {
        const entries = [];
        for (const each of await listEntries(scope)) entries.push(await getEntry(scope, each.id));
        memories.push(Object.fromEntries(entries.map((entry) => [entry.id, entry.text])));
      }
      expect(memories.slice(1)).toEqual([memories[0], memories[0]]);
      for (const edit of edits) expect(JSON.stringify(memories[0])).toContain(edit);
    },
  };
  const property = fc.asyncProperty(game(fc.boolean(), 5), (each) => play(each, rules));
  await fc.assert(property, { seed: 7, numRuns: 10 });
});

test.each([
  ['a live conversation', { sinceTalkMs: 5000 }, 1000],
  ['a wait among news', { isAnyoneWaiting: true, sinceNewsMs: 5000 }, 2000],
  ['a waiting agent', { isAnyoneWaiting: true }, 5000],
  ["others' talk", { sinceNewsMs: 5000 }, 15_000],
  ['silence', {}, 60_000],
  ['a short outage', { sinceTalkMs: 0, failures: 3 }, 8000],
  ['a long outage', { sinceTalkMs: 0, failures: 5000 }, 300_000],
])('paces its polls in %s', (_name, situation, interval) => {
  const quiet = {
    sinceTalkMs: Infinity,
    sinceNewsMs: Infinity,
    isAnyoneWaiting: false,
    failures: 0,
  };
  expect(pollInterval({ ...quiet, ...situation })).toBe(interval);
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { foldTask } from '../../src/core/state/folds/task-fold';

const eventOf = ({ by, step }, clock, origin = 'here') => ({
  id: `${origin}${clock}`,
  ts: new Date(clock * 1000).toISOString(),
  agent: by,
  kind: 'task',
  text: '',
  refs: [],
  data: { task: 'tone', step },
  stamp: { origin, seq: clock, clock },
});

const agent = fc.constantFrom('a', 'b', 'c');
const by = fc.constantFrom('a', 'a', 'b', 'b', 'c', 'human');
const kind = fc.constantFrom('plan', 'implementation');
const verdict = fc.constantFrom('agree', 'adjust', 'object', 'object', 'object', 'escalate');
const typed = (type, fields = {}) => fc.record({ type: fc.constant(type), ...fields });
const step = fc.oneof(
  { weight: 8, arbitrary: typed('ask', { kind, reviewer: agent }) },
  { weight: 12, arbitrary: typed('answer', { verdict }) },
  {
    weight: 3,
    arbitrary: typed('resolve', { resolution: fc.constantFrom('continue', 'approve') }),
  },
  typed('take', { role: fc.constant('driver') }),
  typed('done'),
  typed('swap'),
);
const moves = fc.array(fc.record({ by, step }), { maxLength: 80, size: 'max' });
const ADD = { by: 'human', step: { type: 'add', title: 'x', driver: 'a', navigator: 'b' } };

/** The protocol as the manual states it, written without the fold's own rules. */
class Model {
  state = 'sent';
  roles = { driver: 'a', navigator: 'b' };
  objections = 0;
  isStopped = false;
  review;

  take(by) {
    if (by === this.roles.driver && !['reviewing', 'approved'].includes(this.state)) {
      this.state = 'working';
    }
  }

  done(by) {
    if (by === this.roles.driver && !['reviewing', 'approved'].includes(this.state)) {
      this.state = 'done';
    }
  }

  ask(by, { kind, reviewer }) {
    if (![this.roles.driver, 'human'].includes(by) || reviewer === this.roles.driver) return;
    if (this.state === 'reviewing' && this.review.reviewer === reviewer) return;
    this.state = 'reviewing';
    this.review = { kind, reviewer };
  }

  answer(by, { verdict }) {
    if (this.state !== 'reviewing' || ![this.review.reviewer, 'human'].includes(by)) return;
    if (verdict === 'object') this.objections++;
    if (verdict === 'escalate' || this.objections === 3) this.isStopped = true;
    else if (verdict === 'agree' || (verdict === 'adjust' && this.review.kind === 'plan'))
      this.accept();
    else this.state = 'changes requested';
  }

  resolve(by, { resolution }) {
    if (!this.isStopped || by !== 'human') return;
    this.isStopped = false;
    this.accept();
    if (resolution === 'continue') this.state = 'changes requested';
  }

  swap(by) {
    if (by === 'c' || this.state === 'reviewing') return;
    this.roles = { driver: this.roles.navigator, navigator: this.roles.driver };
    this.state = 'working';
  }

  accept() {
    this.objections = 0;
    this.state = this.review.kind === 'plan' ? 'working' : 'approved';
  }
}

test('a task follows the model through any sequence of moves, allowed or not', () => {
  const reached = new Set();
  const property = fc.property(moves, (list) => {
    const model = new Model();
    const events = [eventOf(ADD, 1)];
    for (const move of list) {
      if (!model.isStopped || move.step.type === 'resolve')
        model[move.step.type](move.by, move.step);
      events.push(eventOf(move, events.length + 1));

      const { state, driver, navigator, escalation } = foldTask(events);
      expect([state, { driver, navigator }, Boolean(escalation)]).toEqual([
        model.state,
        model.roles,
        model.isStopped,
      ]);
      reached.add(model.objections === 3 ? 'third objection' : state);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
  expect(reached.size).toBe(7);
});

test('the order in which events arrive makes no difference', () => {
  const property = fc.property(moves, fc.infiniteStream(fc.nat()), (list, ranks) => {
    const concurrent = list.map((move, at) =>
      eventOf(move, 2 + (at >> 1), at % 2 ? 'here' : 'there'),
    );
    const events = [eventOf(ADD, 1), ...concurrent];
    const shuffled = events
      .map((event) => ({ event, rank: ranks.next().value }))
      .sort((a, b) => a.rank - b.rank);
    expect(foldTask(shuffled.map(({ event }) => event))).toEqual(foldTask(events));
  });
  fc.assert(property, { seed: 1 });
});

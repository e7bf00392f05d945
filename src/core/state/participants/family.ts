import type { Participant } from '../model/participant';
import type { State } from '../model/state';

// A subagent is a participant whose `parent` is the one that started it. An agent and those above
// and below it are kin, and never refuse each other. Siblings are not kin.

type Members = Pick<State, 'participants'>;

export function parentOf({ participants }: Members, name: string | undefined): string | undefined {
  return participants.find((each) => each.name === name)?.parent;
}

/** Its parent, that one's parent, and so on. */
export function ancestorsOf(state: Members, name: string | undefined): string[] {
  const line: string[] = [];
  let next = parentOf(state, name);
  for (; next !== undefined && !line.includes(next); next = parentOf(state, next)) line.push(next);
  return line;
}

/** The subagents below any of the names, at any depth, also those that have ended. */
export function subagentsOf(state: Members, names: Iterable<string>): Participant[] {
  const above = new Set(names);
  return state.participants.filter(
    ({ name, parent }) => parent && ancestorsOf(state, name).some((each) => above.has(each)),
  );
}

/** The names, and their ancestors. */
export function withAncestors(state: Members, names: Iterable<string>): Set<string> {
  return new Set([...names].flatMap((name) => [name, ...ancestorsOf(state, name)]));
}

/** The names, their ancestors and their subagents. */
export function withKin(state: Members, names: Iterable<string>): Set<string> {
  const own = [...names];
  return new Set([
    ...withAncestors(state, own),
    ...subagentsOf(state, own).map(({ name }) => name),
  ]);
}

export function areKin(state: Members, a: string | undefined, b: string | undefined): boolean {
  const isAbove = (upper: string | undefined, lower: string | undefined) =>
    upper !== undefined && ancestorsOf(state, lower).includes(upper);
  return isAbove(a, b) || isAbove(b, a);
}

/** The nearest that all of them are, or work for. */
export function commonAncestor(state: Members, names: Iterable<string>): string | undefined {
  const [first = [], ...rest] = [...names].map((name) => [name, ...ancestorsOf(state, name)]);
  return first.find((name) => rest.every((line) => line.includes(name)));
}

export function hasEnded({ parent, gone }: Participant): boolean {
  return parent !== undefined && gone !== undefined;
}

/** Who has the work and the mail of this name: itself, unless it is a subagent that has ended. */
export function heirOf(state: Members, name: string): string {
  const ended = state.participants.filter(hasEnded).map((each) => each.name);
  return [name, ...ancestorsOf(state, name)].find((each) => !ended.includes(each)) ?? name;
}

/** Whether the name is one that Pair gives to the subagents of `agent`. */
export function isSubagentName(name: string | undefined, agent: string): boolean {
  return name !== undefined && name !== agent && name.replace(/\.\d+$/, '') === agent;
}

import { PairError } from '../../base/errors';
import { clip } from '../../base/format';
import { LIMITS } from '../../base/limits';
import { isSameProcess } from '../../base/processes';
import { quoted } from '../../base/safe-text';
import { hasBranch } from '../../journal/branches';
import { readJournal } from '../../journal/journal';
import { readFolds } from '../folds/read';
import { isOpen, type TaskSummary } from '../folds/task';
import {
  type Caller,
  PAIR_ITSELF,
  type Participant,
  PERSON,
  type Session,
  type SessionEvidence,
} from '../model/participant';
import type { State } from '../model/state';
import { ancestorsOf, subagentsOf } from './family';
import { isPresent } from './presence';
import { namesElsewhere, placeOf, statesElsewhere } from './worktrees';

/** The participants that this session has acted as, under whatever names. */
export function participantsOfSession(state: State, evidence: SessionEvidence): Participant[] {
  if (evidence.subagent !== undefined)
    return recordsOfSubagent(state, evidence.host, evidence.subagent);
  const agents = state.participants.filter(({ session }) => session?.subagent === undefined);
  const byProcess = agents.filter(({ session }) => sharesProcess(session, evidence));
  // One conversation resumed in a second terminal, while the first still runs, is two sessions.
  const runsBeside = ({ session, gone }: Participant) =>
    gone === undefined &&
    evidence.process &&
    session?.process?.namespace === evidence.process.namespace;
  const byId = agents.filter((each) => sharesId(each.session, evidence) && !runsBeside(each));
  return [...new Set([...byProcess, ...byId])];
}

function recordsOfSubagent(state: State, host: string, id: string): Participant[] {
  return state.participants.filter(
    ({ session }) => session?.host === host && session.subagent === id,
  );
}

/** The participant under which a subagent with this evidence joins. */
export function starterOf(state: State, evidence: SessionEvidence): Participant | undefined {
  const records = [
    ...(evidence.id === undefined ? [] : recordsOfSubagent(state, evidence.host, evidence.id)),
    ...participantsOfSession(state, { ...evidence, subagent: undefined }),
  ];
  return records.find(({ lastHook }) => lastHook !== undefined) ?? records[0];
}

/** A subagent inherits PAIR_AGENT from its session, but the name is not its own. */
export function withoutInheritedName(state: State, caller: Caller): Caller {
  const { name, session } = caller;
  if (name === undefined || session?.subagent === undefined) return caller;
  const top = topOfSession(state, session);
  return !top || top.chosen === name ? { ...caller, name: undefined } : caller;
}

function topOfSession(state: State, evidence: SessionEvidence): Participant | undefined {
  const starter = starterOf(state, evidence);
  return participantNamed(state, ancestorsOf(state, starter?.name).at(-1)) ?? starter;
}

/** `claude.1`, `claude.2` and so on, at any depth. No name is used twice in one session. */
function subagentName(state: State, caller: Caller, evidence: SessionEvidence): string {
  const top = topOfSession(state, evidence);
  const session = { ...evidence, subagent: undefined };
  const prefix = `${top?.name ?? nameOf(state, { ...caller, session })}.`;
  const since = (top ?? recordElsewhere(state, session, caller.name))?.joined ?? state.now;
  const numbers = [state, ...statesElsewhere(state)]
    .flatMap(({ participants }) => participants)
    .filter(({ name, joined }) => name.startsWith(prefix) && joined >= since)
    .map(({ name }) => Number(name.slice(prefix.length)) || 0);
  let number = Math.max(0, ...numbers) + 1;
  while (isInUse(state, prefix + number)) number++;
  return prefix + number;
}

/** The caller's name, or the one that it would get. Undefined when it has no claim to any. */
export function nameOf(state: State, caller: Caller): string | undefined {
  if (caller.isPerson) return PERSON;
  const { name: chosen, session: evidence } = withoutInheritedName(state, caller);
  if (!evidence) return chosen;

  const known = participantsOfSession(state, evidence).find((each) => each.chosen === chosen);
  if (known) return known.name;
  const abroad = recordElsewhere(state, evidence, chosen);
  if (abroad && !isInUseHere(state, abroad.name)) return abroad.name;
  if (chosen === undefined && evidence.subagent) return subagentName(state, caller, evidence);
  return chosen === undefined
    ? firstFreeName(evidence.host, (name) => isInUse(state, name))
    : firstFreeName(chosen, (name) => belongsToOtherSession(placeOf(state, name), name, evidence));
}

/** A session keeps its name when it goes into another worktree. */
export function recordElsewhere(
  state: State,
  evidence: SessionEvidence,
  chosen: string | undefined,
): Participant | undefined {
  return statesElsewhere(state)
    .flatMap((place) => participantsOfSession(place, evidence))
    .find((each) => each.chosen === chosen);
}

export function participantNamed(state: State, name: string | undefined): Participant | undefined {
  return state.participants.find((each) => each.name === name);
}

export function requireName(state: State, caller: Caller): string {
  const name = nameOf(state, caller);
  if (name !== undefined) return name;
  throw new PairError(
    'unnamed',
    'Pair does not know who you are. Add --agent <name>, or set PAIR_AGENT, and keep to that name.',
  );
}

/** The caller's name, then the others under which its session has acted. */
export function namesOfSession(state: State, caller: Caller): Set<string> {
  const name = nameOf(state, caller);
  return name === undefined ? new Set() : withAliases(state, name, caller.session);
}

/** The same, for a participant who is not the caller. */
export function namesInSessionOf(state: State, name: string): Set<string> {
  const session = participantNamed(state, name)?.session;
  return withAliases(state, name, session && { ...session, id: session.ids.at(-1) });
}

function withAliases(state: State, name: string, evidence: SessionEvidence | undefined) {
  const aliases = evidence ? participantsOfSession(state, evidence) : [];
  return new Set([name, ...aliases.map((each) => each.name)]);
}

/** A name that Pair hands out must not inherit anyone's claims or work. */
function isInUse(state: State, name: string): boolean {
  const hasRole = (task: TaskSummary) =>
    isOpen(task) && [task.driver, task.navigator].includes(name);
  const isInUseThere = (place: State) => {
    const record = participantNamed(place, name);
    if (!record || isPresent(record, state.now)) return record !== undefined;
    return readJournal(place.repo).hasAuthor(name) || readFolds(state.repo).tasks.some(hasRole);
  };
  return isInUseHere(state, name) || statesElsewhere(state).some(isInUseThere);
}

function isInUseHere(state: State, name: string): boolean {
  return (
    state.claims.some(({ agent }) => agent === name) ||
    state.participants.some(
      (each) => each.name === name && (each.keepsName || isPresent(each, state.now)),
    ) ||
    readJournal(state.repo).hasAuthor(name) ||
    // The work of a subagent that was killed has yet to pass to its parent.
    subagentsOf(state, [name]).some((each) => readJournal(state.repo).hasAuthor(each.name)) ||
    hasBranch(state.repo, name)
  );
}

function belongsToOtherSession(state: State, name: string, evidence: SessionEvidence): boolean {
  const holder = participantNamed(state, name);
  if (!holder?.session || !isPresent(holder, state.now)) return false;
  if (participantsOfSession(state, evidence).includes(holder)) return false;
  // A shell and an unknown host's MCP connection that use one name are taken for one agent.
  return Boolean(holder.session.isBareConnection) === Boolean(evidence.isBareConnection);
}

/** A name as someone typed it, in the letter case of the participant that it means. */
export function knownName(state: State, typed: string): string {
  const bare = typed.replace(/^@(?=.)/, '');
  const names = [
    PERSON,
    ...state.participants.map(({ name }) => name),
    ...state.claims.map(({ agent }) => agent),
    ...namesElsewhere(state),
  ];
  if (names.includes(bare)) return bare;
  return names.find((name) => name.toLowerCase() === bare.toLowerCase()) ?? bare;
}

/** Undefined until the caller has joined. */
export function recordOf(state: State, caller: Caller): Participant | undefined {
  return participantNamed(state, nameOf(state, caller));
}

const MOST_ALIASES = 20;

function sharesProcess(session: Session | undefined, evidence: SessionEvidence): boolean {
  if (session?.host !== evidence.host || !session.process || !evidence.process) return false;
  return isSameProcess(session.process, evidence.process);
}

export function sharesId(session: Session | undefined, evidence: SessionEvidence): boolean {
  return session?.host === evidence.host && session.ids.some((id) => id === evidence.id);
}

/** The session, now also known by what this call showed of it. */
export function withEvidence(session: Session | undefined, evidence: SessionEvidence): Session {
  const { host, id, lifeline, isBareConnection, subagent } = evidence;
  const ids = session?.ids ?? [];
  const lifelines = session?.lifelines ?? [];
  const isNewLifeline = lifeline && !lifelines.some((each) => isSameProcess(each, lifeline));
  return {
    host,
    ids: id === undefined || ids.includes(id) ? ids : [...ids, id].slice(-MOST_ALIASES),
    process: evidence.process ?? session?.process,
    lifelines: isNewLifeline ? [...lifelines, lifeline].slice(-MOST_ALIASES) : lifelines,
    isBareConnection,
    subagent,
  };
}

function isReserved(name: string): boolean {
  return [PERSON, PAIR_ITSELF].includes(name.normalize('NFKC').toLowerCase());
}

function isWellFormed(name: string): boolean {
  // The first test spares most calls the cost of compiling the second.
  return /^\w[\w.-]*$/.test(name) || /^[\p{L}\p{N}_][\p{L}\p{N}\p{M}_.:/ -]*(?<! )$/u.test(name);
}

/** Refuses a name that could pass for someone else, or for more than a name. */
export function checkChosenName(name: string): void {
  if (isReserved(name)) {
    throw new PairError('usage', `The name ${quoted(name)} is reserved. Choose another.`);
  }
  if (name.length <= LIMITS.nameLength && isWellFormed(name)) return;
  throw new PairError(
    'usage',
    `${quoted(clip(name, 60))} is not a valid name. Use up to ${LIMITS.nameLength} letters, digits, dots and dashes.`,
  );
}

/** A short name from what an MCP client calls itself. */
export function nameFromClient(clientName: string): string {
  const name = clientName
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '-')
    .replace(/(-(mcp|client|cli))+-?$/, '')
    .slice(0, 24)
    .replace(/^-|-$/g, '');
  return name === '' || isReserved(name) ? 'agent' : name;
}

/** `claude`, then `claude-2`, and so on. */
export function firstFreeName(base: string, isTaken: (name: string) => boolean): string {
  let name = base;
  for (let number = 2; isTaken(name); number++) name = `${base}-${number}`;
  return name;
}

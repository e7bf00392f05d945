import { coveredBy } from '../../core/base/overlap';
import { type Participant, PERSON } from '../../core/state/model/participant';
import { callsInFlight, presenceOf } from '../../core/state/participants/presence';
import { readState } from '../../core/state/update';
import type { Located } from '../repositories';

/** The hosts whose agents write through the editor as a rule. */
const EDITOR_HOSTS = ['vscode', 'cursor'];

/** What is known of the agents that could be changing a file through the editor. */
export interface AgentsInEditor {
  /** Those of any host that are in a tool call known to change it. */
  writing: string[];
  /** One of those lives in the editor, so that even a change at the cursor may be its own. */
  isWritingHere: boolean;
  /** One that lives in the editor is working, with or without hooks to say on what. */
  isAnyAtWork: boolean;
}

/** Reads the state here, not in the worker: by the time that it looked, a call could be over. */
export function agentsInEditorAt(located: Located | undefined): AgentsInEditor {
  if (!located?.repository.isInUse)
    return { writing: [], isWritingHere: false, isAnyAtWork: false };
  const { repository, path } = located;
  const state = readState(repository.context);
  const inEditor = state.participants.filter(livesInEditor);
  const writing = state.participants
    .filter((each) =>
      callsInFlight(each, state.now).some(({ paths }) => coveredBy(state.repo, paths)(path)),
    )
    .map(({ name }) => name);

  // An agent that only runs `pair claim` could live anywhere, and keeps to its claims.
  const hosted = state.participants.filter(({ session }) => session).map(({ name }) => name);
  const holders = state.claims
    .filter(({ paths }) => coveredBy(state.repo, paths)(path))
    .map(({ agent }) => agent)
    .filter((name) => name !== PERSON && !hosted.includes(name));
  const isAnyAtWork = [...inEditor.map(({ name }) => name), ...holders].some(
    (name) => presenceOf(state, name).presence === 'working',
  );
  const isWritingHere = inEditor.some(({ name }) => writing.includes(name));
  return { writing, isWritingHere, isAnyAtWork };
}

/** A host that Pair does not know may be an extension. */
function livesInEditor({ session }: Participant): boolean {
  return session !== undefined && (session.isBareConnection || EDITOR_HOSTS.includes(session.host));
}

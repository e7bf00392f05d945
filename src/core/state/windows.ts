import { SECOND } from '../base/format';
import { liveness, ownProcess } from '../base/processes';
import type { Scope } from '../base/repo';
import type { EditorWindow, PersonsAct, State } from './model/state';
import { updateState } from './update';

/** A window renews the hold on its unsaved buffers well within this time. */
export const UNSAVED_LEASE_MS = 30 * SECOND;
/** An act that fails, or that the person cancels, reports no end. */
const ACT_LEASE_MS = 10 * SECOND;

/** Says that this process shows the checkout in window `id`, with these unsaved buffers. */
export function reportWindow(scope: Scope, id: string, unsaved: string[]): Promise<void> {
  return updateState(scope, (draft) => {
    const unsavedUntil = unsaved.length > 0 ? draft.now + UNSAVED_LEASE_MS : 0;
    // A window that cannot be seen from here, as in a container since rebuilt, would stay for good.
    const isLeftOver = (each: EditorWindow) =>
      each.unsavedUntil < draft.now && liveness(each.process) === 'unknown';
    const others = draft.windows.filter((each) => each.id !== id && !isLeftOver(each));
    const act = draft.windows.find((each) => each.id === id)?.act;
    draft.windows = [...others, { id, process: ownProcess(), unsaved, unsavedUntil, act }];
  });
}

/** Begins the person's act in that window, or without `act` ends it. */
export function reportAct(
  scope: Scope,
  id: string,
  act?: Omit<PersonsAct, 'until'>,
): Promise<void> {
  return updateState(scope, (draft) => {
    const own = draft.windows.find((each) => each.id === id);
    if (own) own.act = act && { ...act, until: draft.now + ACT_LEASE_MS };
  });
}

export function actsUnderWay(state: State): PersonsAct[] {
  return state.windows.flatMap(({ act }) => (act && act.until > state.now ? [act] : []));
}

export function closeWindow(scope: Scope, id: string): Promise<void> {
  return updateState(scope, (draft) => {
    draft.windows = draft.windows.filter((each) => each.id !== id);
  });
}

export function unsavedPaths(state: State): string[] {
  return state.windows.flatMap((each) => (each.unsavedUntil > state.now ? each.unsaved : []));
}

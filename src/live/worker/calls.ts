import { readRemotes } from '../../core/git/config';
import { runGit } from '../../core/git/run';
import { readGitStatus } from '../../core/git/status';
import { readJournal } from '../../core/journal/journal';
import { versionsOf } from '../../core/journal/versions';
import { type Message, say } from '../../core/messages/say';
import type { PersonsAct } from '../../core/state/model/state';
import { closeWindow, reportWindow } from '../../core/state/windows';
import { hasPairFolder } from '../../core/store/folders';
import { followRename } from '../../core/team/claims';
import type { Context } from '../../operations/operation';
import { perform } from '../../operations/perform';
import type { InputOf, OperationName } from '../../operations/table';
import type { Reply, Request } from '../../webview/protocol';
import { answer } from '../answer';
import { LIVE_LIMITS } from '../limits';
import { preview } from '../preview';
import { lineRunsIn } from './line-runs';
import { recorderOf, startRecorder, stopRecorder } from './recorder';
import type { ComingSave, Save } from './saves';
import { SETUP_CALLS } from './setup-calls';
import { bytesOfSide, isStillLost, versionsBeforeLoss } from './sides';
import { TEAM_CALLS } from './team-calls';

/** What an editor window can ask of its worker. Each acts as the person. */
export const CALLS = {
  startRecorder,
  stopRecorder,
  lineRunsIn,
  bytesOfSide,
  preview,
  versionsBeforeLoss,
  isStillLost,
  followRename,
  ...SETUP_CALLS,
  ...TEAM_CALLS,

  // These two must not create `.pair/` again after it was deleted.
  async reportWindow(context: Context, id: string, unsaved: string[]) {
    if (hasPairFolder(context.repo)) await reportWindow(context, id, unsaved);
  },
  async closeWindow(context: Context, id: string) {
    if (hasPairFolder(context.repo)) await closeWindow(context, id);
  },

  beforeSave: (context: Context, path: string, save?: ComingSave) =>
    recorderOf(context)?.beforeSave(path, save),
  afterSave: (context: Context, save: Save) => recorderOf(context)?.afterSave(save),
  recordNow: (context: Context, paths: string[]) => recorderOf(context)?.recordNow(paths),
  beginAct: (context: Context, windowId: string, act: Omit<PersonsAct, 'until'>) =>
    recorderOf(context)?.beginAct(windowId, act),
  endAct: (context: Context, windowId: string, paths: string[]) =>
    recorderOf(context)?.endAct(windowId, paths),
  recordAll: (context: Context) => recorderOf(context)?.recordSoon(),
  versionsOf: ({ repo }: Context, path: string) =>
    versionsOf(readJournal(repo), path, LIVE_LIMITS.listedVersions),

  gitStatus: ({ repo }: Context) => readGitStatus(repo, { untracked: 'all' }),
  remotes: ({ repo }: Context) => readRemotes(repo),
  committedBytes: async ({ repo }: Context, commit: string, path: string): Promise<Uint8Array> =>
    (await runGit(repo, ['cat-file', '--filters', `${commit}:${path}`])).stdout,

  perform: (context: Context, name: OperationName, input: unknown): Promise<unknown> =>
    perform(name, input as InputOf<OperationName>, context),
  /** JSON here as over HTTP, so that a result has one shape on both. */
  answerPage: async ({ repo, caller }: Context, request: Request): Promise<Reply> =>
    JSON.parse(JSON.stringify(await answer(request, repo, caller))),
  say: (context: Context, message: Message) => say(context, context.caller, message),
};

export type Calls = typeof CALLS;

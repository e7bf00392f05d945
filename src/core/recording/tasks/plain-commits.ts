import { SECOND } from '../../base/format';
import type { Repo } from '../../base/repo';
import { changesIn, type FileChange, type HeadMove, readReflog } from '../../git/reflog';
import { readBoard } from '../../state/board/reader';
import type { Move } from '../../state/folds/spans';

/** A commit that was written in this checkout, and not by `pair commit`. */
export interface PlainCommit {
  time: number;
  /** When HEAD had last moved before. */
  previousTime: number;
  /** Unknown unless it was posted. */
  author?: string;
  /** Against where HEAD was, which is not the parent of an amended commit. */
  files: FileChange[];
}

/** Those since about then. The reflog keeps them even after they are amended or rebased. */
export async function readPlainCommits(
  repo: Repo,
  moves: readonly Move[],
  since: number,
): Promise<PlainCommit[]> {
  const reflog = await readReflog(repo);
  const isRecent = ({ time, isWritten }: HeadMove) => isWritten && time + SECOND > since;
  if (!reflog.some(isRecent)) return [];

  const posted = postedSince(repo, reflog, since - SECOND);
  const found = reflog.flatMap((move, at) => {
    const post = posted.find(({ first, last }) => first <= at && at <= last);
    if (!isRecent(move) || post?.isByPair) return [];
    // Within its second, a commit came before each step of a task that found HEAD there or beyond.
    const end = move.time + SECOND;
    const later = moves.filter(
      (step) => step.at >= move.time && step.at < end && placeOf(reflog, step.head, end) >= at,
    );
    const time = post?.time ?? Math.min(end, ...later.map((step) => step.at)) - 1;
    const { commit: previous, time: previousTime = 0 } = reflog[at - 1] ?? {};
    return { commit: move.commit, previous, previousTime, time, author: post?.agent };
  });
  const files = found.length > 0 ? await changesIn(repo, found) : [];
  return found.map((commit, at) => ({ ...commit, files: files[at] ?? [] }));
}

/** Who posted which stretch of the reflog. One call may make several commits. */
function postedSince(repo: Repo, reflog: HeadMove[], since: number) {
  const lines = readBoard(repo, (board) => [
    ...board.forwards(board.offsetBefore(since), /"commit"/),
  ]);
  return lines.flatMap(({ event: { kind, agent, ts, refs, data } }) => {
    if (kind !== 'commit') return [];
    const time = Date.parse(ts);
    const last = placeOf(reflog, data?.to ?? data?.commit, time);
    const start = reflog.findLastIndex(({ commit }, at) => at < last && commit === data?.from);
    return { agent, time, isByPair: refs.length > 0, first: start < 0 ? last : start + 1, last };
  });
}

function placeOf(reflog: HeadMove[], commit: unknown, time: number): number {
  return reflog.findLastIndex((move) => move.commit === commit && move.time <= time);
}

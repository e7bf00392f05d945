import {
  CommentMode,
  type CommentReply,
  type CommentThread,
  commands,
  comments,
  l10n,
  type TextDocument,
  window,
  workspace,
} from 'vscode';
import { PairError } from '../../core/base/errors';
import { randomId } from '../../core/base/ids';
import type { Message } from '../../core/messages/say';
import type { BoardEvent } from '../../core/state/board/event';
import { PERSON } from '../../core/state/model/participant';
import { followBoards } from '../board-feed';
import { linesOfRun, runsIn } from '../line-authors';
import type { Pair } from '../pair';
import { perRepository } from '../per-repository';
import type { Repository } from '../repository';
import { shownName } from '../text';
import { findLines, isSameCode, linesAt } from './lines';
import { commentMessage } from './message';
import { agentsIn, isAgent, offerCommentingRanges } from './ranges';
import { mayAnswer, Threads } from './threads';

/** Comments on lines go to those lines' authors over the board, and replies come back to the thread. */
export function lineComments(pair: Pair): void {
  const { repositories } = pair;
  const controller = comments.createCommentController('pair', 'Pair');
  controller.options = {
    prompt: l10n.t('Reply…'),
    placeHolder: l10n.t('To the author of these lines'),
  };
  const threadsIn = perRepository(pair, (repository) => {
    const threads = new Threads(repository, controller, pair.context.workspaceState);
    pair.inBackground(() => threads.restore());
    return threads;
  });
  const ranges = offerCommentingRanges(pair, controller);

  /** Either side of a diff is named like its working file. */
  const locate = ({ uri }: TextDocument) =>
    repositories.locate(uri.with({ scheme: 'file', query: '' }));

  async function startThread({ thread, text }: CommentReply): Promise<void> {
    const document = await workspace.openTextDocument(thread.uri);
    const located = locate(document);
    if (!located || !thread.range) throw notInRepository();
    const { repository, path } = located;
    const selected = linesAt(document, thread.range);
    // The side of a diff numbers its lines otherwise than the file, which may also be gone.
    const working = await workspace
      .openTextDocument(repository.uriOf(path))
      .then(undefined, () => document);
    const now = findLines(selected, working);
    const anchor = { thread: randomId(), path, first: now.first, last: now.last };
    const lines = document
      .getText()
      .split(/\r?\n/)
      .slice(selected.first - 1, selected.last);
    const message = commentMessage(anchor, { lines, isOutdated: !isSameCode(selected, now) }, text);

    const authors = (await runsIn(pair, working)).flatMap((run) => {
      const { first, last } = linesOfRun(run, working);
      return first < now.last && last + 1 >= now.first && isAgent(run.author) ? [run.author] : [];
    });
    const recipients = new Set(authors.length > 0 ? authors : agentsIn(located));
    for (const to of recipients.size > 0 ? recipients : [undefined]) {
      const event = await send(repository, { ...message, to });
      const threads = threadsIn.get(repository);
      if (threads?.of(thread)) threads.add(event);
      else threads?.start({ id: anchor.thread, thread, events: [event], lines: selected });
    }
  }

  /** To the agent that spoke last, or else to the one that was asked. */
  async function answer(threads: Threads, { thread, text }: CommentReply): Promise<void> {
    const events = threads.of(thread)?.events ?? [];
    const last = events.findLast(({ agent }) => agent !== PERSON) ?? events[0];
    const message = { text, replyTo: last?.id, refs: events[0]?.refs, data: { comment: {} } };
    threads.add(await send(threads.repository, { ...message, kind: 'note' }));
  }

  pair.command('pair.sendComment', async (reply: CommentReply) => {
    const threads = [...threadsIn.values()].find((each) => each.of(reply.thread));
    try {
      await (threads ? answer(threads, reply) : startThread(reply));
    } catch (error) {
      // The editor empties the box whatever happens, so the words stay in the thread.
      const unsent = {
        author: { name: l10n.t('You') },
        label: l10n.t('Not sent'),
        body: reply.text,
      };
      reply.thread.comments = [...reply.thread.comments, { ...unsent, mode: CommentMode.Preview }];
      throw error;
    }
  });
  pair.command('pair.closeThread', (thread: CommentThread) => {
    for (const threads of threadsIn.values()) threads.forget(thread);
    thread.dispose();
  });
  pair.command('pair.comment', async () => {
    const document = window.activeTextEditor?.document;
    if (!document || !locate(document)) throw notInRepository();
    await ranges.extendTo(document);
    // A thread that an extension opens does not get the focus.
    await commands.executeCommand('workbench.action.addComment');
  });

  followBoards(pair, {
    matches: mayAnswer,
    burstMs: 0,
    onEvents(repository, events) {
      for (const event of events) threadsIn.get(repository)?.add(event);
    },
  });
  function followLines(document: TextDocument): void {
    for (const threads of threadsIn.values()) threads.followLines(document);
  }
  pair.own(
    controller,
    workspace.onDidOpenTextDocument(followLines),
    workspace.onDidSaveTextDocument(followLines),
    // The editor itself moves a thread with typing, but not well with a reload from the disk.
    workspace.onDidChangeTextDocument(({ document }) => document.isDirty || followLines(document)),
    repositories.onDidChange(
      ({ repository, topic }) => topic === 'state' && threadsIn.get(repository)?.showLabels(),
    ),
  );
}

async function send(repository: Repository, message: Message): Promise<BoardEvent> {
  const { reach, everyone: _everyone, ...event } = await repository.inWorker('say', message);
  if (reach === 'gone' || reach === 'unknown') {
    void window.showWarningMessage(
      l10n.t('{0} is gone, and gets your comment only if it comes back.', shownName(event.to)),
    );
  }
  return event;
}

function notInRepository(): PairError {
  return new PairError('no-repo', l10n.t('Select lines in a file of a git repository first.'));
}

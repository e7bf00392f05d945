import {
  type Comment,
  type CommentController,
  CommentMode,
  type CommentThread,
  CommentThreadCollapsibleState,
  l10n,
  type Memento,
  Range,
} from 'vscode';
import type { BoardEvent } from '../../core/board/event';
import { readPage } from '../../core/board/page';
import { listOf } from '../../webview/phrases';
import type { Repository } from '../repository';
import { authorLabel, shownName } from '../text';
import { anchorOf, wordsOf } from './message';

const OPEN_KEY = 'openThreads';
const RESTORED = { limit: 500, maxScanBytes: 1024 * 1024 };

export interface Conversation {
  id: string;
  repository: Repository;
  thread: CommentThread;
  events: BoardEvent[];
}

/** The open comment threads. The board holds their messages, and the workspace which are open. */
export class Threads {
  private readonly controller: CommentController;
  private readonly storage: Memento;
  private readonly open = new Map<string, Conversation>();

  constructor(controller: CommentController, storage: Memento) {
    this.controller = controller;
    this.storage = storage;
  }

  of(thread: CommentThread): Conversation | undefined {
    return [...this.open.values()].find((each) => each.thread === thread);
  }

  start(id: string, repository: Repository, thread: CommentThread): void {
    thread.contextValue = 'posted';
    this.open.set(id, { id, repository, thread, events: [] });
    void this.storage.update(OPEN_KEY, [...new Set([...this.storedIds(), id])]);
  }

  close(thread: CommentThread): void {
    const id = this.of(thread)?.id;
    if (id !== undefined) this.open.delete(id);
    void this.storage.update(
      OPEN_KEY,
      this.storedIds().filter((each) => each !== id),
    );
    thread.dispose();
  }

  /** Shows the event in the thread that it starts or answers, if there is one. */
  add(repository: Repository, event: BoardEvent): void {
    const started = anchorOf(event)?.thread;
    const conversation = [...this.open.values()].find(
      (each) =>
        each.repository === repository &&
        (each.id === started || each.events.some(({ id }) => id === event.replyTo)),
    );
    if (!conversation || conversation.events.some(({ id }) => id === event.id)) return;
    const { events, thread } = conversation;
    events.push(event);
    const openings = events.filter(anchorOf);
    const names = openings.map(({ to }) => (to === undefined ? l10n.t('everyone') : shownName(to)));
    thread.label = l10n.t('To {0}', listOf(names));
    thread.comments = events
      .filter((each, at) => at === 0 || !openings.includes(each))
      .map(toComment);
  }

  /** Brings back the threads that were open when the window closed. */
  restore(repository: Repository): void {
    const wanted = this.storedIds();
    if (wanted.every((id) => this.open.has(id))) return;
    const matches = (event: BoardEvent) =>
      event.replyTo !== undefined || anchorOf(event) !== undefined;
    for (const event of readPage(repository.context, { ...RESTORED, matches }).events) {
      const anchor = anchorOf(event);
      if (anchor && wanted.includes(anchor.thread) && !this.open.has(anchor.thread)) {
        const range = new Range(anchor.first - 1, 0, anchor.last - 1, 0);
        const thread = this.controller.createCommentThread(
          repository.checkedUriOf(anchor.path),
          range,
          [],
        );
        thread.collapsibleState = CommentThreadCollapsibleState.Collapsed;
        this.start(anchor.thread, repository, thread);
      }
      this.add(repository, event);
    }
  }

  private storedIds(): string[] {
    return this.storage.get<string[]>(OPEN_KEY, []);
  }
}

/** Plain text: Markdown here would load an agent's remote images. */
function toComment(event: BoardEvent): Comment {
  const author = { name: authorLabel(event.agent) };
  return { author, body: wordsOf(event), mode: CommentMode.Preview, timestamp: new Date(event.ts) };
}

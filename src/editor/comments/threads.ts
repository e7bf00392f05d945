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
import type { BoardEvent } from '../../core/state/board/event';
import { readPage } from '../../core/state/board/queries';
import { listOf } from '../../webview/phrases';
import type { Repository } from '../repository';
import { authorLabel, shownName } from '../text';
import { wholeTextOf } from '../whole-text';
import { anchorOf, wordsOf } from './message';

/** How far back to look for the replies that came while the window was closed. */
const CAUGHT_UP = { limit: 500, maxScanBytes: 1024 * 1024 };
const { Collapsed, Expanded } = CommentThreadCollapsibleState;

/** The messages of each open thread, by its id. */
type Kept = Record<string, BoardEvent[]>;

interface Conversation {
  id: string;
  thread: CommentThread;
  events: BoardEvent[];
}

/** One repository's open comment threads. The workspace keeps them, however far the board moves on. */
export class Threads {
  readonly repository: Repository;
  private readonly controller: CommentController;
  private readonly storage: Memento;
  private readonly storageKey: string;
  private readonly open = new Map<CommentThread, Conversation>();

  constructor(repository: Repository, controller: CommentController, storage: Memento) {
    this.repository = repository;
    this.controller = controller;
    this.storage = storage;
    this.storageKey = `pair.threads:${repository.repo.root}`;
  }

  of(thread: CommentThread): Conversation | undefined {
    return this.open.get(thread);
  }

  start(id: string, thread: CommentThread, events: BoardEvent[]): void {
    const conversation = { id, thread, events };
    thread.contextValue = 'posted';
    this.open.set(thread, conversation);
    this.showAndKeep(conversation);
  }

  /** It does not come back after a reload. */
  forget(thread: CommentThread): void {
    const conversation = this.of(thread);
    if (!conversation) return;
    this.open.delete(thread);
    const { [conversation.id]: _closed, ...others } = this.kept;
    void this.storage.update(this.storageKey, others);
  }

  /** Shows the event in the thread that it starts or answers, if there is one. */
  add(event: BoardEvent): void {
    const started = anchorOf(event)?.thread;
    const conversation = [...this.open.values()].find(
      (each) => each.id === started || each.events.some((earlier) => answers(event, earlier)),
    );
    if (!conversation || conversation.events.some(({ id }) => id === event.id)) return;
    conversation.events.push(event);
    conversation.thread.collapsibleState = Expanded;
    this.showAndKeep(conversation);
  }

  /** Brings back the threads that were open when the window closed. */
  restore(): void {
    for (const [id, events] of Object.entries(this.kept)) {
      const anchor = events[0] && anchorOf(events[0]);
      if (!anchor) continue;
      const range = new Range(anchor.first - 1, 0, anchor.last - 1, 0);
      const uri = this.repository.uriOf(anchor.path);
      const thread = this.controller.createCommentThread(uri, range, []);
      thread.collapsibleState = Collapsed;
      this.start(id, thread, [...events]);
    }
    if (this.open.size === 0) return;
    const { events } = readPage(this.repository.context, { ...CAUGHT_UP, matches: isReply });
    for (const event of events) this.add(event);
  }

  dispose(): void {
    for (const thread of this.open.keys()) thread.dispose();
    this.open.clear();
  }

  private get kept(): Kept {
    return this.storage.get<Kept>(this.storageKey, {});
  }

  private showAndKeep({ id, thread, events }: Conversation): void {
    const openings = events.filter(anchorOf);
    const names = openings.map(({ to }) => (to === undefined ? l10n.t('everyone') : shownName(to)));
    thread.label = l10n.t('To {0}', listOf(names));
    thread.comments = events
      .filter((each, at) => at === 0 || !openings.includes(each))
      .map((event) => toComment(this.repository, event));
    void this.storage.update(this.storageKey, { ...this.kept, [id]: events });
  }
}

export function isReply({ replyTo }: BoardEvent): boolean {
  return replyTo !== undefined;
}

/** A board that was made anew gives out the same ids again. */
function answers({ replyTo, stamp }: BoardEvent, earlier: BoardEvent): boolean {
  return replyTo === earlier.id && stamp?.origin === earlier.stamp?.origin;
}

/** Plain text: Markdown here would load an agent's remote images. */
function toComment(repository: Repository, event: BoardEvent): Comment {
  return {
    author: { name: authorLabel(event.agent) },
    body: wordsOf(event, wholeTextOf(repository, event)),
    mode: CommentMode.Preview,
    timestamp: new Date(event.ts),
  };
}

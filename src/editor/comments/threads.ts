import {
  type Comment,
  type CommentController,
  CommentMode,
  type CommentThread,
  CommentThreadCollapsibleState,
  l10n,
  type Memento,
  type TextDocument,
  Uri,
  workspace,
} from 'vscode';
import { type BoardEvent, isMessage } from '../../core/state/board/event';
import { readPage } from '../../core/state/board/queries';
import { PERSON } from '../../core/state/model/participant';
import { listOf } from '../../webview/phrases';
import type { Repository } from '../repository';
import { authorLabel, shownName } from '../text';
import { wholeTextOf } from '../whole-text';
import { findLines, type Lines, rangeOf } from './lines';
import { anchorOf, wordsOf } from './message';

/** How far back to look for the replies that came while the window was closed. */
const CAUGHT_UP = { limit: 500, maxScanBytes: 1024 * 1024 };
const { Collapsed, Expanded } = CommentThreadCollapsibleState;

interface Conversation {
  id: string;
  thread: CommentThread;
  events: BoardEvent[];
  /** Absent for a thread that release 0.2.0 kept. */
  lines?: Lines;
}

/** Each open thread by its id. Release 0.2.0 kept only the messages. */
type Kept = Record<string, BoardEvent[] | { events: BoardEvent[]; uri?: string; lines?: Lines }>;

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

  start(conversation: Conversation): void {
    conversation.thread.contextValue = 'posted';
    this.open.set(conversation.thread, conversation);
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
    const all = [...this.open.values()];
    if (all.some(({ events }) => events.some(({ id, ts }) => id === event.id && ts === event.ts)))
      return;
    const conversation =
      all.find(
        (each) => each.id === started || each.events.some((earlier) => answers(event, earlier)),
      ) ?? askedOf(all, event);
    if (!conversation) return;
    conversation.events.push(event);
    conversation.thread.collapsibleState = Expanded;
    this.showAndKeep(conversation);
  }

  /** Moves the threads of a document to where their code is now. */
  followLines(document: TextDocument): void {
    for (const conversation of this.open.values()) {
      const { thread, lines } = conversation;
      if (!lines || String(thread.uri) !== String(document.uri)) continue;
      conversation.lines = findLines(lines, document);
      thread.range = rangeOf(conversation.lines);
      this.keep(conversation);
    }
  }

  /** Says whom each thread is with, and why one of them may not be answering. */
  showLabels(): void {
    for (const { thread, events } of this.open.values()) {
      const names = events
        .filter(anchorOf)
        .map(({ to }) => (to === undefined ? l10n.t('everyone') : shownName(to)));
      const remarks = unanswered(events).map(({ to }) => to && this.remarkOn(to));
      const label = [l10n.t('To {0}', listOf(names)), ...new Set(remarks)]
        .filter(Boolean)
        .join(' · ');
      if (label !== thread.label) thread.label = label;
    }
  }

  /** Brings back the threads that were open when the window closed. */
  async restore(): Promise<void> {
    for (const [id, kept] of Object.entries(this.kept)) {
      const { events, uri, lines } = Array.isArray(kept) ? { events: kept } : kept;
      const anchor = events[0] && anchorOf(events[0]);
      if (!anchor) continue;
      const file = uri ? Uri.parse(uri) : this.repository.uriOf(anchor.path);
      const document = await workspace.openTextDocument(file).then(undefined, () => undefined);
      const found = document && lines ? findLines(lines, document) : lines;
      const thread = this.controller.createCommentThread(file, rangeOf(found ?? anchor), []);
      thread.collapsibleState = Collapsed;
      this.start({ id, thread, events: [...events], lines: found });
    }
    if (this.open.size === 0) return;
    const { events } = readPage(this.repository.context, { ...CAUGHT_UP, matches: mayAnswer });
    for (const event of events) this.add(event);
  }

  dispose(): void {
    for (const thread of this.open.keys()) thread.dispose();
    this.open.clear();
  }

  private get kept(): Kept {
    return this.storage.get<Kept>(this.storageKey, {});
  }

  private remarkOn(agent: string): string | undefined {
    const presence = this.repository.participant(agent)?.presence ?? 'gone';
    if (presence === 'working') return undefined;
    return presence === 'gone'
      ? l10n.t('{0} is gone', shownName(agent))
      : l10n.t('{0} is idle, and has not answered here. See its own window.', shownName(agent));
  }

  private showAndKeep(conversation: Conversation): void {
    const { thread, events } = conversation;
    thread.comments = events
      .filter((each, at) => at === 0 || !anchorOf(each))
      .map((event) => toComment(this.repository, event));
    this.showLabels();
    this.keep(conversation);
  }

  private keep({ id, thread, events, lines }: Conversation): void {
    void this.storage.update(this.storageKey, {
      ...this.kept,
      [id]: { events, uri: String(thread.uri), lines },
    });
  }
}

export function mayAnswer(event: BoardEvent): boolean {
  return event.replyTo !== undefined || isPlainAnswer(event);
}

/** Agents often answer without saying to what. */
function isPlainAnswer(event: BoardEvent): boolean {
  const { agent, to = PERSON, replyTo } = event;
  return isMessage(event) && agent !== PERSON && to === PERSON && replyTo === undefined;
}

/** The person's messages in a thread after which their recipient has said nothing there. */
function unanswered(events: BoardEvent[]): BoardEvent[] {
  return events.filter(
    ({ agent, to }, at) =>
      agent === PERSON &&
      !events
        .slice(at)
        .some((later) => later.agent !== PERSON && later.agent === (to ?? later.agent)),
  );
}

/** Of the threads that wait for the author of a plain answer, one on its files, or else the oldest. */
function askedOf(conversations: Conversation[], event: BoardEvent): Conversation | undefined {
  if (!isPlainAnswer(event)) return undefined;
  const isAsked = ({ to, ts }: BoardEvent) =>
    (to === undefined ? event.to === PERSON : to === event.agent) && ts <= event.ts;
  const waiting = conversations.filter(({ events }) => unanswered(events).some(isAsked));
  const isOnItsFiles = ({ events }: Conversation) =>
    events[0]?.refs.some((path) => event.refs.includes(path));
  return waiting.find(isOnItsFiles) ?? waiting[0];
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

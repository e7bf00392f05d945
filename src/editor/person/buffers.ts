import {
  Disposable,
  EventEmitter,
  type TextDocument,
  type TextDocumentChangeEvent,
  type TextDocumentContentChangeEvent,
  type TextEditor,
  TextEditorSelectionChangeKind,
  window,
  workspace,
} from 'vscode';

import type { AgentsInEditor } from './agents';

/** Imports and formatting that follow a keystroke this soon are part of it. */
const AFTERMATH_MS = 1000;
/** The cursor's move is reported right after the change that moved it. */
const CURSOR_LAG_MS = 100;
const MOST_FOREIGN_LINES = 5000;

/** Who has written in a buffer since it was last saved. */
export interface Edits {
  /** When the person last changed it. Absent when they have not. */
  typed?: number;
  /** Some of that was at their cursor. Otherwise it is theirs only for want of anyone else. */
  isSeen?: boolean;
  /** The text of the lines that something else wrote, such as an agent inside the editor. */
  foreignLines: Set<string>;
  /** Whose tool calls ran as those were written. Such a call may end long before the save. */
  writers: Set<string>;
  /** The latest change, if it was taken for foreign. */
  doubtful?: { at: number; lines: string[] };
}

/**
 * Tells the person's changes to buffers from those of agents inside the editor, since the editor
 * does not say who made one. A change at the cursor is the person's. So is any other, such as a
 * rename or a replace in files, while they use the window and no such agent is at work.
 */
export class Buffers {
  private readonly agentsAt: (document: TextDocument) => AgentsInEditor;
  private readonly edits = new WeakMap<TextDocument, Edits>();
  private readonly changes = new EventEmitter<TextDocument>();
  private readonly saves = new EventEmitter<{ document: TextDocument; edits?: Edits }>();
  /** A buffer may have begun or ceased to hold the person's typing, other than by a save. */
  readonly onDidChange = this.changes.event;

  readonly onDidSave = this.saves.event;

  private readonly subscriptions = Disposable.from(
    workspace.onDidChangeTextDocument((change) => this.onChange(change)),
    workspace.onDidCloseTextDocument((document) => this.changes.fire(document)),
    workspace.onDidSaveTextDocument((document) => {
      const edits = this.edits.get(this.untitledSourceOf(document) ?? document);
      this.edits.delete(document);
      this.saves.fire({ document, edits });
    }),
    window.onDidChangeTextEditorSelection(({ textEditor, kind }) => {
      if (kind === TextEditorSelectionChangeKind.Keyboard) this.onKey(textEditor.document);
    }),
    workspace.onDidOpenTextDocument((document) => this.adopt(document)),
  );

  constructor(agentsAt: Buffers['agentsAt']) {
    this.agentsAt = agentsAt;
    for (const document of workspace.textDocuments) this.adopt(document);
  }

  /** Whether it has unsaved edits of the person's. */
  isTyped(document: TextDocument): boolean {
    return document.isDirty && !document.isClosed && this.edits.get(document)?.typed !== undefined;
  }

  editsOf(document: TextDocument): Edits | undefined {
    return this.edits.get(document);
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  /** Saving a new buffer for the first time copies its text into the file's own. */
  private untitledSourceOf(saved: TextDocument): TextDocument | undefined {
    return workspace.textDocuments.find(
      (each) => each.isUntitled && each.getText() === saved.getText(),
    );
  }

  /** What is unsaved from an earlier session is most likely the person's. */
  private adopt(document: TextDocument): void {
    if (!document.isDirty) return;
    this.edits.set(document, { ...noEdits(), typed: 0, isSeen: true });
    this.changes.fire(document);
  }

  private onChange(change: TextDocumentChangeEvent): void {
    const { document, contentChanges } = change;
    if (document.uri.scheme !== 'file' && !document.isUntitled) return;
    if (contentChanges.length > 0) return void this.classify(change);
    // Such an event says that the buffer has turned dirty or clean.
    if (!this.edits.has(document)) this.adopt(document);
    this.changes.fire(document);
  }

  private classify({ document, contentChanges, reason }: TextDocumentChangeEvent): void {
    // A change to a clean buffer starts afresh, whether it is a reload or a first keystroke.
    const edits = (document.isDirty && this.edits.get(document)) || noEdits();
    this.edits.set(document, edits);
    edits.doubtful = undefined;

    const editor = window.activeTextEditor;
    const isShown = editor?.document === document;
    const atCursor = isShown ? contentChanges.filter((each) => isAtCursor(each, editor)) : [];
    const isKeystroke = atCursor.some(({ text }) => edits.typed !== undefined || isShort(text));
    const isUndo = isShown && reason !== undefined;
    if (isKeystroke || isUndo) return void this.markTyped(document, edits, true);
    if (Date.now() - (edits.typed ?? 0) < AFTERMATH_MS) return;

    const { writing, isWritingHere, isAnyAtWork } = this.agentsAt(document);
    const isTheirs = atCursor.length > 0 ? !isWritingHere : !isAnyAtWork && writing.length === 0;
    if (isTheirs && isUsingWindow())
      return void this.markTyped(document, edits, atCursor.length > 0);

    // A formatter only moves space and punctuation, and the lines stay whose they were.
    const isWritten = contentChanges.some(({ text }) => /[\p{L}\p{N}]/u.test(text));
    const lines = isWritten ? linesWritten(document, contentChanges) : [];
    edits.doubtful = { at: Date.now(), lines };
    for (const line of lines) edits.foreignLines.add(line);
    if (isWritten || edits.typed === undefined)
      for (const agent of writing) edits.writers.add(agent);
  }

  /** The keyboard moved the cursor, so a change just before that was a paste or the like. */
  private onKey(document: TextDocument): void {
    const edits = this.edits.get(document);
    if (!edits?.doubtful || Date.now() - edits.doubtful.at > CURSOR_LAG_MS) return;
    for (const line of edits.doubtful.lines) edits.foreignLines.delete(line);
    this.markTyped(document, edits, true);
  }

  private markTyped(document: TextDocument, edits: Edits, isSeen: boolean): void {
    const isFirst = edits.typed === undefined;
    edits.typed = Date.now();
    edits.isSeen ||= isSeen;
    if (isFirst) this.changes.fire(document);
  }
}

function noEdits(): Edits {
  return { foreignLines: new Set(), writers: new Set() };
}

/** Whether the person has pressed a key or a button in this window within about a minute. */
export function isUsingWindow(): boolean {
  return window.state.focused && window.state.active;
}

/** The editor still has the selections from before the change. */
function isAtCursor(
  { range }: TextDocumentContentChangeEvent,
  { selections }: TextEditor,
): boolean {
  return selections.some(
    ({ start, end }) =>
      range.start.line >= start.line - 1 &&
      range.end.line <= end.line + 1 &&
      range.start.line <= end.line &&
      range.end.line >= start.line,
  );
}

/** No more than one key writes. */
function isShort(text: string): boolean {
  return text.indexOf('\n') === text.lastIndexOf('\n');
}

function linesWritten(
  document: TextDocument,
  changes: readonly TextDocumentContentChangeEvent[],
): string[] {
  const lines: string[] = [];
  let shift = 0;
  for (const { range, text } of changes.toSorted((a, b) => a.rangeOffset - b.rangeOffset)) {
    const breaks = text.split('\n').length - 1;
    const first = range.start.line + shift;
    const last = Math.min(first + breaks - Number(text.endsWith('\n')), document.lineCount - 1);
    for (let at = first; at <= last && lines.length < MOST_FOREIGN_LINES; at++) {
      lines.push(document.lineAt(at).text.trimEnd());
    }
    shift += breaks - (range.end.line - range.start.line);
  }
  return lines;
}

/** What saving the buffer writes. Other encodings cost a round trip to the editor's window. */
export async function bytesOfBuffer(document: TextDocument): Promise<Uint8Array> {
  const { encoding } = document;
  const text = document.getText();
  return encoding === 'utf8' ? Buffer.from(text) : workspace.encode(text, { encoding });
}

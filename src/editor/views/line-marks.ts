import {
  Hover,
  l10n,
  languages,
  MarkdownString,
  Range,
  type TextDocument,
  type TextEditor,
  window,
  workspace,
} from 'vscode';
import { clip } from '../../core/base/format';
import { coalesced } from '../../live/coalesced';
import type { BufferRun } from '../../live/worker/line-runs';
import { lookOf } from '../../webview/looks';
import { linesOfRun, runsIn } from '../line-authors';
import type { Pair } from '../pair';
import type { Repository } from '../repository';
import { ago, asMarkdown, authorLabel } from '../text';
import { createMarkStyle, type MarkStyle, UNKNOWN_LOOK } from './mark-styles';
import { noteOf } from './participants';

/** The editor moves the marks with each keystroke. Only new lines wait for this. */
const TYPING_MS = 120;

/** Marks each uncommitted line with its author, in the gutter, the overview ruler and a hover. */
export function lineMarks(pair: Pair): void {
  const { repositories } = pair;
  const styles = new Map<string, MarkStyle>();
  const known = new WeakMap<TextDocument, BufferRun[]>();
  const drawn = new WeakMap<TextEditor, MarkStyle[]>();

  function styleOf(repository: Repository, author: string | undefined): MarkStyle {
    const look = author === undefined ? UNKNOWN_LOOK : lookOf(repository.looks, author);
    const key = `${look.badge} ${look.color}`;
    const style = styles.get(key) ?? createMarkStyle(look, pair.context.extension);
    if (!styles.has(key)) pair.own(style.bar, style.badge);
    styles.set(key, style);
    return style;
  }

  function draw(editor: TextEditor, repository: Repository, runs: BufferRun[]): void {
    const marks = new Map<MarkStyle, { bars: Range[]; badges: Range[] }>();
    for (const style of drawn.get(editor) ?? []) marks.set(style, { bars: [], badges: [] });
    let above: { style: MarkStyle; last: number } | undefined;
    for (const run of runs) {
      const style = styleOf(repository, run.author);
      const { first, last } = linesOfRun(run, editor.document);
      const ranges = marks.get(style) ?? { bars: [], badges: [] };
      marks.set(style, ranges);
      if (run.added > 0) ranges.bars.push(new Range(first, 0, last, 0));
      const continues = above?.style === style && first <= above.last + 1;
      if (!continues) ranges.badges.push(new Range(first, 0, first, 0));
      above = { style, last };
    }
    for (const [{ bar, badge }, { bars, badges }] of marks) {
      editor.setDecorations(bar, bars);
      editor.setDecorations(badge, badges);
    }
    drawn.set(
      editor,
      [...marks].filter(([, { badges }]) => badges.length > 0).map(([style]) => style),
    );
  }

  function erase(editor: TextEditor): void {
    for (const { bar, badge } of drawn.get(editor) ?? []) {
      for (const type of [bar, badge]) editor.setDecorations(type, []);
    }
    drawn.delete(editor);
  }

  async function mark(editor: TextEditor): Promise<void> {
    const { document } = editor;
    const repository = repositories.locateDocument(document)?.repository;
    if (!repository) return erase(editor);
    const { version } = document;
    const isOn = workspace.getConfiguration('pair', document).get('editor.authorMarks');
    const runs = isOn ? await runsIn(pair, document) : [];
    // The change that outdated these has asked for new ones.
    if (document.version !== version || !window.visibleTextEditors.includes(editor)) return;
    known.set(document, runs);
    draw(editor, repository, runs);
  }

  const markAll = coalesced(async () => {
    for (const editor of window.visibleTextEditors) {
      await mark(editor).catch((error) => pair.log.error(error));
    }
  });
  const markAfterTyping = coalesced(markAll, TYPING_MS);

  pair.own(
    window.onDidChangeVisibleTextEditors(markAll),
    repositories.onDidChangeList(markAll),
    workspace.onDidChangeConfiguration(
      (change) => change.affectsConfiguration('pair.editor') && markAll(),
    ),
    repositories.onDidChange(({ topic }) => topic === 'work' && markAll()),
    workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (!window.visibleTextEditors.some((editor) => editor.document === document)) return;
      if (!repositories.locateDocument(document)?.repository.isInUse) return;
      const isReload = !document.isDirty && contentChanges.length > 0;
      void (isReload ? markAll() : markAfterTyping());
    }),
    languages.registerHoverProvider(
      { scheme: 'file' },
      {
        provideHover(document, { line }) {
          const repository = repositories.locateDocument(document)?.repository;
          const here = known.get(document)?.filter((run) => {
            const { first, last } = linesOfRun(run, document);
            return first <= line && line <= last && !run.isUnsaved;
          });
          if (!repository || !here?.length) return undefined;
          return new Hover(here.map((run) => describeRun(repository, run)));
        },
      },
    ),
  );
}

function describeRun(repository: Repository, { author, time, added, evidence }: BufferRun) {
  const who = `**${asMarkdown(authorLabel(author))}**`;
  const facts = [
    added > 0
      ? l10n.t('{0} wrote this {1}', who, ago(time))
      : l10n.t('{0} removed lines here {1}', who, ago(time)),
    evidence && evidence !== 'observed' && l10n.t('inferred'),
    asMarkdown(clip(noteOf(repository, author), 200)),
  ];
  return new MarkdownString(facts.filter(Boolean).join(' · '));
}

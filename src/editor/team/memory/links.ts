import { DocumentLink, languages, Range, type TextDocument } from 'vscode';
import { realPath } from '../../../core/base/paths';
import { findLinks } from '../../../core/memory/entries/link-syntax';
import type { Pair } from '../../pair';
import { inert } from '../../text';
import { type Library, uriOfEntry } from './library';

/** Makes the `[[links]]` in an entry lead to their entries. The editor knows Markdown's own. */
export function memoryLinks(pair: Pair, library: Library): void {
  async function provideDocumentLinks(document: TextDocument): Promise<DocumentLink[]> {
    const repository = library.ownerOf(document.uri);
    if (!repository) return [];
    const text = document.getText();
    const found = findLinks(text)
      .filter(({ start }) => text[start] === '[')
      .map(({ start, end }) => ({
        written: text.slice(start, end),
        range: new Range(document.positionAt(start), document.positionAt(end)),
      }));
    if (found.length === 0) return [];

    const written = found.map((link) => link.written);
    const file = realPath(document.uri.fsPath);
    const targets = await library.background.run(repository, 'resolveLinks', written, file);
    return found.flatMap(({ range }, index) => {
      const target = targets[index];
      if (!target) return [];
      const fragment = target.line === undefined ? '' : `L${target.line + 1}`;
      const link = new DocumentLink(range, uriOfEntry(repository, target.file).with({ fragment }));
      // The editor renders a link's tooltip as Markdown.
      link.tooltip = inert(target.title, 100).replace(/[[\]<>\\]/g, ' ');
      return [link];
    });
  }
  const selector = { scheme: 'file', language: 'markdown' };
  pair.own(languages.registerDocumentLinkProvider(selector, { provideDocumentLinks }));
}

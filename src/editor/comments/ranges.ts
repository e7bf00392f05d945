import { setTimeout as sleep } from 'node:timers/promises';
import { type CommentController, Range, type TextDocument, window } from 'vscode';
import { PERSON } from '../../core/state/model/participant';
import type { Pair } from '../pair';
import type { Located } from '../repositories';

/** The editor never asks while commenting is switched off. */
const PATIENCE_MS = 2000;
/** The time that it gets to take in an answer. */
const INTAKE_MS = 100;

/** Gives the editor's gutter for commenting only to files that an agent has changed. */
export function offerCommentingRanges(pair: Pair, controller: CommentController) {
  const { repositories } = pair;
  let invited: { document: TextDocument; onAsked(): void } | undefined;
  let offered: string[] = [];

  function isCommentable(document: TextDocument): boolean {
    const located = repositories.locateDocument(document);
    return (
      document === invited?.document || (located !== undefined && agentsIn(located).length > 0)
    );
  }

  function commentableUris(): string[] {
    const documents = window.visibleTextEditors.map(({ document }) => document);
    return documents.filter(isCommentable).map(({ uri }) => String(uri));
  }

  /** Setting the provider is the only way to make the editor ask again. */
  function offer(): void {
    offered = commentableUris();
    controller.commentingRangeProvider = {
      provideCommentingRanges(document) {
        if (document === invited?.document) invited.onAsked();
        return isCommentable(document) ? [new Range(0, 0, document.lineCount - 1, 0)] : [];
      },
    };
  }

  function offerIfDifferent(): void {
    if (String(commentableUris()) !== String(offered)) offer();
  }

  pair.own(
    window.onDidChangeVisibleTextEditors(offerIfDifferent),
    repositories.onDidChange(({ topic }) => topic === 'work' && offerIfDifferent()),
  );
  return {
    /** Resolves once the editor takes comments in this document too. */
    async extendTo(document: TextDocument): Promise<void> {
      // Offering again makes the editor rebuild its threads, which can take the focus from a new one.
      if (offered.includes(String(document.uri)) && isCommentable(document)) return;
      const asked = new Promise<void>((onAsked) => {
        invited = { document, onAsked };
      });
      offer();
      await Promise.race([asked, sleep(PATIENCE_MS)]);
      await sleep(INTAKE_MS);
    },
  };
}

export function isAgent(author: string | undefined): author is string {
  return author !== undefined && author !== PERSON;
}

/** The agents that have uncommitted lines in the file. */
export function agentsIn({ repository, path }: Located): string[] {
  return repository.work.authors
    .filter(({ listed }) => listed.some((file) => file.path === path))
    .map(({ author }) => author)
    .filter(isAgent);
}

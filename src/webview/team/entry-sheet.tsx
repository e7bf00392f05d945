import { useMemo, useState } from 'preact/hooks';
import { oneLine } from '../../core/base/safe-text';
import { findLinks } from '../../core/memory/entries/link-syntax';
import type { FullEntry, Reference } from '../../core/memory/read';
import { PERSON } from '../../core/state/model/participant';
import { request } from '../connection';
import { useAnswer, usePage } from '../hooks';
import { t } from '../l10n';
import { Icon } from '../parts/icon';
import { Markdown } from '../parts/markdown';
import { Notice } from '../parts/panel';
import { Name } from '../parts/participant';
import { Sheet } from '../parts/sheet';
import { kindWords } from './memory-words';

/** A link to an entry is rendered as one to this path, followed by its place in the text. */
const ENTRY_PATH = '@entry/';

interface EntrySheetProps {
  /** An id, or any other name of the entry. */
  id: string;
  onOpen(id: string): void;
  onClose(): void;
}

export function EntrySheet({ id, onOpen, onClose }: EntrySheetProps) {
  const { root, you } = usePage().session;
  const [moves, setMoves] = useState(0);
  const [failure, setFailure] = useState<string>();
  const { answer: entry, error } = useAnswer('memory get', { id }, [], moves);

  function move({ id, supersededBy }: FullEntry): void {
    setFailure(undefined);
    request(root, supersededBy ? 'memory restore' : 'memory archive', { id }).then(
      () => setMoves(moves + 1),
      ({ message }: Error) => setFailure(message),
    );
  }

  return (
    <Sheet title={entry?.title ?? t('Memory')} onClose={onClose}>
      <div class="sheet-body">
        {(error ?? failure) && <Notice>{error ?? failure}</Notice>}
        {entry && (
          <>
            <div class="summary">
              <span class="tag">
                <Icon name={kindWords(entry.kind).icon} /> {kindWords(entry.kind).one}
              </span>
              {entry.author && <Name name={entry.author} />}
              {entry.editedBy?.map((name) => (
                <Name key={name} name={name} />
              ))}
              <code class="muted grow">{oneLine(entry.paths.join(', '))}</code>
              {you === PERSON && (
                <button type="button" class="choice" onClick={() => move(entry)}>
                  {entry.supersededBy ? t('Restore') : t('Archive')}
                </button>
              )}
            </div>
            {entry.supersededBy && <Notice>{t('This entry is superseded.')}</Notice>}
            <EntryText entry={entry} onOpen={onOpen} />
            <References label={t('Links to')} to={entry.links} onOpen={onOpen} />
            <References label={t('Linked from')} to={entry.backlinks} onOpen={onOpen} />
            <p class="refs">{oneLine(entry.file)}</p>
          </>
        )}
      </div>
    </Sheet>
  );
}

function EntryText({ entry, onOpen }: { entry: FullEntry; onOpen(id: string): void }) {
  const { open } = usePage();
  const links = useMemo(() => findLinks(entry.text), [entry]);

  function follow(path: string, line?: number): void {
    const link = path.startsWith(ENTRY_PATH) && links[Number(path.slice(ENTRY_PATH.length))];
    if (!link) return void open(path, line);
    // Of equal titles, the entry's own list knows which one is meant.
    const known = entry.links.find(
      ({ title }) => title.toLowerCase() === link.target.toLowerCase(),
    );
    onOpen(known?.id ?? (link.target || entry.id));
  }
  return <Markdown text={withLinks(entry.text, links)} onPath={follow} />;
}

function withLinks(text: string, links: ReturnType<typeof findLinks>): string {
  const parts = links.map(({ start, end }, index) => {
    const before = text.slice(links[index - 1]?.end ?? 0, start);
    const address = `](${ENTRY_PATH}${index})`;
    if (text[start] !== '[') return before + address;
    const label = text.slice(start + 2, end - 2).replace(/^.*\|/, '');
    return `${before.replace(/!$/, '')}[${label}${address}`;
  });
  return parts.join('') + text.slice(links.at(-1)?.end ?? 0);
}

interface ReferencesProps {
  label: string;
  to: Reference[];
  onOpen(id: string): void;
}

function References({ label, to, onOpen }: ReferencesProps) {
  if (to.length === 0) return null;
  return (
    <nav class="summary" aria-label={label}>
      <span class="muted">{label}</span>
      {to.map(({ id, title }) => (
        <button key={id} type="button" class="link clipped" onClick={() => onOpen(id)}>
          {oneLine(title)}
        </button>
      ))}
    </nav>
  );
}

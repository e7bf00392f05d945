import { useMemo } from 'preact/hooks';
import { usePage } from '../hooks';
import { renderMarkdown } from '../render-markdown';

interface MarkdownProps {
  text: string;
  /** Replaces opening the clicked path as a file. */
  onPath?(path: string, line?: number): void;
}

export function Markdown({ text, onPath }: MarkdownProps) {
  const page = usePage();
  const open = onPath ?? page.open;
  const { root } = page.session;
  const html = useMemo(() => ({ __html: renderMarkdown(text, root) }), [text, root]);

  function openClickedPath({ target }: Event): void {
    const { path, line } = (target as Element).closest<HTMLElement>('[data-path]')?.dataset ?? {};
    if (path) open(path, Number(line) || undefined);
  }
  return (
    // biome-ignore lint/a11y: the clicks come from real buttons inside
    <div class="markdown" onClick={openClickedPath} dangerouslySetInnerHTML={html} />
  );
}

import type { ComponentChildren } from 'preact';
import { t } from '../l10n';
import { isInEditor } from '../transport';
import { Icon, IconButton } from './icon';

interface PanelProps {
  id: string;
  title: string;
  /** Shown at the far end of the heading. */
  aside?: ComponentChildren;
  error?: string;
  children?: ComponentChildren;
}

/** A panel's frame. In the editor, the view has the title. */
export function Panel({ id, title, aside, error, children }: PanelProps) {
  return (
    <section class={`panel ${id}`} aria-label={title}>
      {!isInEditor && (
        <header>
          <h2>{title}</h2>
          {aside}
        </header>
      )}
      {error && <Notice>{error}</Notice>}
      {children}
    </section>
  );
}

interface NoticeProps {
  children: ComponentChildren;
  onDismiss?(): void;
}

export function Notice({ children, onDismiss }: NoticeProps) {
  return (
    <p class="notice" role="alert">
      <Icon name="warning" />
      <span class="grow">{children}</span>
      {onDismiss && <IconButton icon="close" label={t('Dismiss')} onClick={onDismiss} />}
    </p>
  );
}

export function Empty({ icon, children }: { icon: string; children: ComponentChildren }) {
  return (
    <p class="empty">
      <Icon name={icon} />
      {children}
    </p>
  );
}

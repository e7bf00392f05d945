import type { ComponentChildren } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { oneLine } from '../../core/base/safe-text';
import { t } from '../l10n';
import { IconButton } from './icon';

interface SheetProps {
  title: string;
  /** Shown after the title. */
  aside?: ComponentChildren;
  onClose(): void;
  children: ComponentChildren;
  isWide?: boolean;
}

/** A modal dialog, for what is too long for a panel. */
export function Sheet({ title, aside, onClose, children, isWide }: SheetProps) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog
      ref={dialog}
      class={isWide ? 'diff' : 'diff sheet'}
      aria-label={title}
      onClose={onClose}
    >
      <header>
        <h2 class="clipped grow" title={oneLine(title)}>
          {oneLine(title)}
        </h2>
        {aside}
        <IconButton icon="close" label={t('Close')} onClick={() => dialog.current?.close()} />
      </header>
      {children}
    </dialog>
  );
}

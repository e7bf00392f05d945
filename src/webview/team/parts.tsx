import type { ComponentChildren } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import { oneLine } from '../../core/text/safe';
import { t } from '../l10n';
import { Icon, IconButton } from '../parts/icon';
import type { Mark } from './task-words';

interface SheetProps {
  title: string;
  onClose(): void;
  children: ComponentChildren;
  isWide?: boolean;
}

/** A modal dialog, for what is too long for a panel. */
export function Sheet({ title, onClose, children, isWide }: SheetProps) {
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
        <IconButton icon="close" label={t('Close')} onClick={() => dialog.current?.close()} />
      </header>
      {children}
    </dialog>
  );
}

interface SearchProps {
  label: string;
  value: string;
  onInput(value: string): void;
}

export function SearchField({ label, value, onInput }: SearchProps) {
  return (
    <label class="filter field">
      <Icon name="search" />
      <input
        type="search"
        value={value}
        placeholder={label}
        aria-label={label}
        onInput={({ currentTarget }) => onInput(currentTarget.value)}
      />
    </label>
  );
}

export function MarkIcon({ icon, tone }: Mark) {
  return (
    <span class="mark" data-tone={tone}>
      <Icon name={icon} />
    </span>
  );
}

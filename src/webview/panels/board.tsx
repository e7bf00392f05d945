import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { BoardEvent } from '../../core/state/board/event';
import { Composer } from '../board/composer';
import { EventRow } from '../board/event-row';
import { useFeed } from '../board/feed';
import { usePage, useSettled } from '../hooks';
import { t } from '../l10n';
import { Icon } from '../parts/icon';
import { Empty, Panel } from '../parts/panel';
import { SearchField } from '../parts/search-field';

/** This near to the end, the list follows new events. */
const FOLLOW_PIXELS = 40;

export function BoardPanel() {
  const { session, composing, compose } = usePage();
  const [typed, setTyped] = useState('');
  const filter = useSettled(typed);
  const [isAtEnd, setAtEnd] = useState(true);
  const list = useRef<HTMLDivElement>(null);
  const { events, loadEarlier, error } = useFeed(filter, isAtEnd);

  // The list is laid out from its end, where scrollTop is 0.
  const toEnd = () => list.current?.scrollTo({ top: 0 });
  useLayoutEffect(() => {
    if (isAtEnd) toEnd();
  }, [events]);

  const byId = new Map<string, BoardEvent>(events?.map((event) => [event.id, event]));
  const canPost = session.you !== undefined;
  return (
    <Panel id="board" title={t('Board')} error={error}>
      <SearchField
        icon="filter"
        label={t('Filter the board')}
        placeholder={t('Filter by word, name, kind or path')}
        value={typed}
        onInput={setTyped}
      />
      <div
        class="scroller"
        ref={list}
        onScroll={({ currentTarget }) => setAtEnd(currentTarget.scrollTop > -FOLLOW_PIXELS)}
      >
        {events?.length === 0 && !loadEarlier && (
          <Empty icon={filter ? 'search' : 'comment-discussion'}>
            {filter ? t('Nothing matches.') : t('Messages and claims appear here as they happen.')}
          </Empty>
        )}
        <div
          class="events"
          role="log"
          aria-label={t('Events')}
          tabIndex={events?.length ? 0 : -1}
          onKeyDown={(key) => (key.key === 'Escape' ? compose() : walkEvents(key))}
        >
          {loadEarlier && (
            <button type="button" class="link earlier" onClick={loadEarlier}>
              {t('Show earlier events')}
            </button>
          )}
          {events?.map((event) => (
            <EventRow
              key={event.id + event.ts}
              event={event}
              answered={byId.get(event.replyTo ?? '')}
              onReply={canPost ? compose : undefined}
            />
          ))}
        </div>
      </div>
      {!isAtEnd && (
        <div class="to-end">
          <button type="button" class="button" onClick={toEnd}>
            <Icon name="arrow-down" />
            {t('Latest')}
          </button>
        </div>
      )}
      {canPost && <Composer composing={composing} onSent={toEnd} />}
    </Panel>
  );
}

function walkEvents(key: KeyboardEvent): void {
  const rows = [...(key.currentTarget as HTMLElement).querySelectorAll('article')];
  const at = rows.findIndex((row) => row.contains(key.target as Node));
  const last = rows.length - 1;
  const moves = {
    ArrowUp: at < 0 ? last : at - 1,
    ArrowDown: at < 0 ? last : at + 1,
    Home: 0,
    End: last,
  };
  const next = rows[moves[key.key as keyof typeof moves]];
  if (!next) return;
  key.preventDefault();
  next.focus();
}

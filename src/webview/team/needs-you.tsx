import { useEffect, useLayoutEffect, useState } from 'preact/hooks';
import { clip } from '../../core/base/format';
import { asString } from '../../core/base/json';
import { oneLine, safeLines } from '../../core/base/safe-text';
import { PERSON } from '../../core/state/model/participant';
import { request, transport } from '../connection';
import { useAnswer, usePage } from '../hooks';
import { t } from '../l10n';
import { Age } from '../parts/age';
import { Notice, Panel } from '../parts/panel';
import { PathList } from '../parts/path-link';
import { Rows } from '../parts/rows';
import type { Answer } from '../protocol';
import {
  choiceLabel,
  DECISION_ICONS,
  decisionTitle,
  takesWords,
  takesWordsAlone,
} from './decision-words';
import { MarkIcon } from './mark-icon';
import { FrozenDiff, TaskSheet } from './task-sheet';

type Decision = Answer<'decide'>['open'][number];

export function NeedsYouPanel() {
  return usePage().session.you === PERSON ? <Answerable /> : <CountOnly />;
}

function Answerable() {
  // The guard's asks lapse with no event.
  const { answer, error } = useAnswer('decide', {}, ['board'], usePage().now);
  const waiting = answer?.open.filter(({ needsYou }) => needsYou) ?? [];
  const refusals = answer?.open.filter(({ needsYou }) => !needsYou) ?? [];
  useCountInTitle(waiting.length);
  const hasMoved = useHasMoved([...waiting, ...refusals].map(({ id }) => id));
  if (!error && !answer?.open.length) return null;

  const card = (decision: Decision) => (
    <Card key={decision.id} decision={decision} hasMoved={hasMoved} />
  );
  return (
    <Panel
      id="needs-you"
      title={t('Needs you')}
      aside={<Count of={waiting.length} />}
      error={error}
    >
      <Rows items={waiting} first={3}>
        {card}
      </Rows>
      {refusals.length > 0 && (
        <details>
          <summary>{t('Refusals that you can overrule ({0})', refusals.length)}</summary>
          <ul class="rows">{refusals.map(card)}</ul>
        </details>
      )}
    </Panel>
  );
}

/** Longer than a double click, and than it takes to see that a card is another one. */
const SETTLE_MS = 700;

/** True for a moment after a card has gone or come between others, which moves those below it. */
function useHasMoved(ids: string[]): boolean {
  const [settled, setSettled] = useState(ids);
  const hasMoved = settled.some((id, at) => id !== ids[at]);
  useLayoutEffect(() => {
    if (!hasMoved) return setSettled(ids);
    const timer = setTimeout(() => setSettled(ids), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [ids.join()]);
  return hasMoved;
}

/** A page that is not the person's cannot answer. */
function CountOnly() {
  const count = useAnswer('status', {}, ['board']).answer?.openDecisions ?? 0;
  useCountInTitle(count);
  if (count === 0) return null;
  return (
    <Panel id="needs-you" title={t('Needs you')} aside={<Count of={count} />}>
      <p class="row muted">{t('Answer in the editor, or with pair decide at a terminal.')}</p>
    </Panel>
  );
}

function Count({ of }: { of: number }) {
  return (
    <span class={of > 0 ? 'count' : undefined} role="status">
      {of > 0 && of}
    </span>
  );
}

function useCountInTitle(count: number): void {
  useEffect(() => {
    const plain = document.title.replace(/^\(\d+\) /, '');
    document.title = count > 0 ? `(${count}) ${plain}` : plain;
  }, [count]);
}

function Card({ decision, hasMoved }: { decision: Decision; hasMoved: boolean }) {
  const { id, type, agent, text, refs, raised, about, choices } = decision;
  const { root } = usePage().session;
  const key = `answer ${root} ${id} ${raised}`;
  const [words, setWords] = useState(() => asString(transport.kept(key)) ?? '');
  useLayoutEffect(() => transport.keep(key, words), [key, words]);
  const [isShowingReview, setShowingReview] = useState(false);
  const [isSending, setSending] = useState(false);
  const [error, setError] = useState<string>();
  const title = decisionTitle(type, oneLine(clip(agent, 60)));
  const [call, task] = [asString(about.call), asString(about.task)];
  const Review = about.hasDiff ? FrozenDiff : TaskSheet;
  const canSendWords = takesWordsAlone(decision) && words.trim() !== '';

  function send(choice?: string): void {
    setSending(true);
    request(root, 'decide', { id, choice, text: words.trim() }).catch((failure: Error) => {
      setError(failure.message);
      setSending(false);
    });
  }
  function onSubmit(event: Event): void {
    event.preventDefault();
    if (canSendWords) send();
  }

  return (
    <li class="decision">
      <form aria-label={title} onSubmit={onSubmit}>
        <header>
          <MarkIcon icon={DECISION_ICONS[type]} tone="caution" />
          <h3 class="clipped grow">{title}</h3>
          <Age of={raised} />
        </header>
        {/* Markdown can hide words, as in a link's title. */}
        <p class="asked">{safeLines(text).join('\n')}</p>
        {call !== undefined && <pre>{safeLines(call).join('\n')}</pre>}
        {refs.length > 0 && (
          <div class="refs">
            <PathList paths={refs} />
          </div>
        )}
        {task !== undefined && (
          <button type="button" class="link" onClick={() => setShowingReview(true)}>
            {about.hasDiff ? t('Open frozen diff') : t('Show Timeline')}
          </button>
        )}
        {error && <Notice>{error}</Notice>}
        <fieldset disabled={isSending}>
          {takesWords(decision) && (
            <input
              class="field"
              value={words}
              placeholder={t('Your words (optional)')}
              aria-label={t('Your words')}
              onInput={({ currentTarget }) => setWords(currentTarget.value)}
            />
          )}
          {canSendWords && (
            <button type="submit" class="choice primary">
              {t('Send')}
            </button>
          )}
          {choices.map((choice) => (
            <button
              key={choice}
              type="button"
              class="choice"
              disabled={hasMoved}
              onClick={() => send(choice)}
            >
              {choiceLabel(type, choice)}
            </button>
          ))}
        </fieldset>
      </form>
      {isShowingReview && task !== undefined && (
        <Review id={task} onClose={() => setShowingReview(false)} />
      )}
    </li>
  );
}

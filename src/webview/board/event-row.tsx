import { clip } from '../../core/base/format';
import { asString, isObject, isString } from '../../core/base/json';
import { oneLine } from '../../core/base/safe-text';
import {
  attachmentPath,
  type BoardEvent,
  isMessage,
  type MessageKind,
} from '../../core/state/board/event';
import { stepOf } from '../../core/state/folds/step';
import { wantsThePerson } from '../attention';
import { usePage } from '../hooks';
import { t } from '../l10n';
import { Age } from '../parts/age';
import { Icon, IconButton } from '../parts/icon';
import { Markdown } from '../parts/markdown';
import { Avatar, Name } from '../parts/participant';
import { PathList } from '../parts/path-link';
import { plainText } from '../plain-text';
import { choiceLabel } from '../team/decision-words';
import { stepMark, wordsOf } from '../team/task-words';
import { isInEditor } from '../transport';
import { happeningLabel, KIND_ICONS, kindLabel } from './kinds';

interface EventProps {
  event: BoardEvent;
  /** The event that it replies to, if that is loaded. */
  answered?: BoardEvent;
  onReply?(event: BoardEvent): void;
}

export function EventRow(props: EventProps) {
  return isMessage(props.event) ? <Message {...props} /> : <Happening event={props.event} />;
}

export function Excerpt({ agent, text }: Pick<BoardEvent, 'agent' | 'text'>) {
  return (
    <>
      <Icon name="reply" />
      <Name name={agent} />
      <span class="clipped grow">{oneLine(clip(plainText(text), 200).replace(/\s+/g, ' '))}</span>
    </>
  );
}

function Message({ event, answered, onReply }: EventProps) {
  const { agent, kind, to, replyTo, refs } = event;
  const icon = KIND_ICONS.get(kind);
  return (
    <article
      class={wantsThePerson(event) ? 'message urgent' : 'message'}
      data-kind={kind}
      tabIndex={-1}
    >
      <Avatar name={agent} />
      <header>
        <Name name={agent} />
        {to !== undefined && (
          <span class="addressee">
            <span class="muted">{t('to')}</span>
            <Name name={to} />
          </span>
        )}
        {icon && (
          <span class="kind">
            <Icon name={icon} />
            {kindLabel(kind as MessageKind)}
          </span>
        )}
        <span class="end">
          {onReply && <IconButton icon="reply" label={t('Reply')} onClick={() => onReply(event)} />}
          <Age of={event.ts} />
        </span>
      </header>
      {replyTo !== undefined && (
        <div class="excerpt">
          {answered ? <Excerpt {...answered} /> : t('In reply to an earlier event')}
        </div>
      )}
      <Markdown text={event.text} />
      <Attachments of={event} />
      {refs.length > 0 && (
        <div class="refs">
          <Icon name="file" /> <PathList paths={refs} />
        </div>
      )}
    </article>
  );
}

/** What Pair recorded by itself, such as a claim. A kind that is not known here shows its text. */
function Happening({ event }: { event: BoardEvent }) {
  const { agent, kind, text, refs } = event;
  const verb = refs.length > 0 ? verbOf(event) : undefined;

  const { label, subject, words } = happeningOf(event);
  const note = verb && kind === 'claim' ? noteOf(event) : undefined;
  // A text that names some of its paths also counts the others.
  const paths = !verb && refs.some((path) => text.includes(path)) ? [] : refs;
  return (
    <article class="happening" tabIndex={-1}>
      <Icon name={KIND_ICONS.get(kind) ?? 'circle-small-filled'} />
      <div>
        <Name name={agent} /> {verb ?? <span class="label">{oneLine(label)}</span>}{' '}
        {subject && <q class="subject">{oneLine(subject.replace(/\s+/g, ' '))}</q>}{' '}
        {!verb && <Markdown text={words} />} <PathList paths={paths} />{' '}
        {note && <q>{oneLine(clip(note, 500))}</q>}
        <Attachments of={event} />
      </div>
      <Age of={event.ts} />
    </article>
  );
}

/** What was done, what to, and the doer's own words. */
function happeningOf(event: BoardEvent): { label: string; subject?: string; words: string } {
  const { kind, text, data } = event;
  const step = stepOf(event)?.step;
  if (step) {
    return {
      label: stepMark(step).text,
      subject: asString(data?.title),
      words: wordsOf({ step, text }),
    };
  }
  if (kind !== 'answer' || !isObject(data?.answers))
    return { label: happeningLabel(kind), words: text };
  const choice = asString(data.choice);
  const label =
    choice === undefined ? t('answered') : t('answered “{0}” to', choiceLabel('question', choice));
  // The first line words the choice for the agent.
  const words = choice === undefined ? text : text.split('\n').slice(1).join('\n');
  return { label, subject: asString(data.answers.subject), words };
}

function verbOf({ kind, data }: BoardEvent): string | undefined {
  if (kind === 'claim') return t('claimed');
  if (kind !== 'release') return undefined;
  if (data?.reason === 'forced')
    return t('force-released from {0}:', oneLine(asString(data.holder) ?? '?'));
  if (data?.reason === 'expired') return t('let a claim expire:');
  return data?.reason === 'gone' ? t('left, releasing') : t('released');
}

/** `pair` 0.1 has the note only at the end of the text. */
function noteOf({ data, text, stamp }: BoardEvent): string | undefined {
  if (isString(data?.note)) return data.note;
  return stamp ? undefined : text.split(' — ').slice(1).join(' — ');
}

/** The dashboard serves no files, so there an attachment shows the path to open it by. */
function Attachments({ of: { attachments = [] } }: { of: BoardEvent }) {
  const { open } = usePage();
  return attachments.map((attachment) => {
    const path = attachmentPath(attachment);
    return (
      <div key={path} class="refs" title={attachment.preview}>
        <Icon name="attach" />{' '}
        {isInEditor ? (
          <button type="button" class="link clipped" onClick={() => open(path)}>
            {oneLine(attachment.name)}
          </button>
        ) : (
          <code>{oneLine(path)}</code>
        )}
      </div>
    );
  });
}

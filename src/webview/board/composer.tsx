import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { type BoardEvent, MESSAGE_KINDS, type MessageKind } from '../../core/state/board/event';
import { PERSON } from '../../core/state/model/participant';
import { request, transport } from '../connection';
import { usePage } from '../hooks';
import { t } from '../l10n';
import { Icon, IconButton } from '../parts/icon';
import { Notice } from '../parts/panel';
import { Excerpt } from './event-row';
import { kindLabel } from './kinds';

interface Draft {
  text: string;
  kind: MessageKind;
  to: string;
  answers?: Pick<BoardEvent, 'id' | 'agent' | 'text'>;
}

const BLANK: Draft = { text: '', kind: 'note', to: '' };

interface ComposerProps {
  /** A new object takes the focus, and its event starts a reply. */
  composing?: { event?: BoardEvent };
  onSent(): void;
}

export function Composer({ composing, onSent }: ComposerProps) {
  const { root, you, participants } = usePage().session;
  const key = `draft ${root}`;
  const [draft, setDraft] = useState(() => (transport.kept(key) as Draft | undefined) ?? BLANK);
  const [notice, setNotice] = useState<string>();
  const [isSending, setSending] = useState(false);
  const input = useRef<HTMLTextAreaElement>(null);
  const edit = (change: Partial<Draft>) => setDraft((current) => ({ ...current, ...change }));

  useLayoutEffect(() => transport.keep(key, draft), [key, draft]);
  useEffect(() => {
    if (composing) input.current?.focus();
    if (!composing?.event) return;
    const { id, agent, text, to = '' } = composing.event;
    edit({ answers: { id, agent, text }, to: agent === you ? to : agent });
  }, [composing]);

  async function send(event: Event): Promise<void> {
    event.preventDefault();
    const { text, kind, to, answers } = draft;
    if (isSending || text.trim() === '') return;
    setSending(true);
    setNotice(undefined);
    try {
      await request(
        root,
        'say',
        { text, kind, to: to || undefined, reply_to: answers?.id },
        setNotice,
      );
      // What was typed while it was on its way stays.
      setDraft((now) => ({
        ...BLANK,
        text: now.text.startsWith(text) ? now.text.slice(text.length) : now.text,
      }));
      onSent();
    } catch (error) {
      setNotice((error as Error).message);
    }
    setSending(false);
  }

  function dismiss(): void {
    setNotice(undefined);
    input.current?.focus();
  }

  const stopReplying = () => edit({ answers: undefined, to: '' });
  function onKeyDown(key: KeyboardEvent): void {
    if (key.isComposing) return;
    if (key.key === 'Enter' && !key.shiftKey) void send(key);
    if (key.key !== 'Escape') return;
    if (notice) dismiss();
    else if (draft.answers) stopReplying();
  }

  const names = new Set([PERSON, ...participants.map(({ name }) => name), draft.to]);
  const addressees = [...names].filter((name) => name !== '' && name !== you);
  return (
    <form class="composer" onSubmit={send}>
      {notice && <Notice onDismiss={dismiss}>{notice}</Notice>}
      <div class="field">
        {draft.answers && (
          <div class="excerpt">
            <Excerpt {...draft.answers} />
            <IconButton icon="close" label={t('Cancel the reply')} onClick={stopReplying} />
          </div>
        )}
        <textarea
          ref={input}
          rows={1}
          value={draft.text}
          aria-label={t('Message')}
          placeholder={draft.to ? t('Message {0}', draft.to) : t('Message everyone')}
          onInput={({ currentTarget }) => edit({ text: currentTarget.value })}
          onKeyDown={onKeyDown}
        />
        <div class="options">
          <select
            aria-label={t('Kind')}
            value={draft.kind}
            onChange={({ currentTarget }) => edit({ kind: currentTarget.value as MessageKind })}
          >
            {MESSAGE_KINDS.map((kind) => (
              <option key={kind} value={kind}>
                {kindLabel(kind)}
              </option>
            ))}
          </select>
          <select
            aria-label={t('To')}
            value={draft.to}
            onChange={({ currentTarget }) => edit({ to: currentTarget.value })}
          >
            {!(draft.answers && draft.to) && <option value="">{t('To everyone')}</option>}
            {addressees.map((name) => (
              <option key={name} value={name}>
                {t('To {0}', name)}
              </option>
            ))}
          </select>
          <button
            type="submit"
            class="icon-button send"
            aria-label={t('Send')}
            title={t('Send (Enter). Shift+Enter starts a new line.')}
            disabled={isSending || draft.text.trim() === ''}
          >
            <Icon name="send" />
          </button>
        </div>
      </div>
    </form>
  );
}

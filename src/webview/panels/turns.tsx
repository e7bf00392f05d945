import { useState } from 'preact/hooks';
import { oneLine } from '../../core/base/safe-text';
import type { Choice } from '../../live/preview';
import type { ShownTurn } from '../../live/turns';
import { describeWork, showLineCounts } from '../authors';
import { useAnswer } from '../hooks';
import { t } from '../l10n';
import { Age } from '../parts/age';
import { DiffDialog } from '../parts/diff-dialog';
import { Icon } from '../parts/icon';
import { Panel } from '../parts/panel';
import { Avatar, Name } from '../parts/participant';
import { PathLink } from '../parts/path-link';
import { Rows } from '../parts/rows';
import { MarkIcon } from '../team/mark-icon';
import { ActButtons } from '../work/act-buttons';
import { ActDialog, type Intent } from '../work/act-dialog';
import { checkResult, describeUnlisted, turnState, turnTitle } from '../work/turn-words';

type Opened = Choice & { path?: string };

/** What each author was asked, and what came of it. */
export function TurnsPanel() {
  const { answer: authors = [], error } = useAnswer('turns', {}, ['git', 'board', 'work']);
  const [opened, setOpened] = useState<Opened>();
  const [intent, setIntent] = useState<Intent>();
  if (authors.length === 0 && !error && !intent) return null;
  return (
    <Panel id="turns" title={t('Turns')} error={error}>
      {authors.map(({ author, turns, unlisted }) => (
        <section key={author} class="author" aria-label={t('Turns of {0}', oneLine(author))}>
          <div class="row">
            <Avatar name={author} />
            <Name name={author} />
          </div>
          <Rows items={turns} first={5}>
            {(turn) => <Turn key={turn.id} turn={turn} onOpen={setOpened} onIntent={setIntent} />}
          </Rows>
          {unlisted > 0 && <p class="row muted">{describeUnlisted(unlisted)}</p>}
        </section>
      ))}
      {opened && <DiffDialog {...opened} onClose={() => setOpened(undefined)} />}
      {intent && <ActDialog intent={intent} onClose={() => setIntent(undefined)} />}
    </Panel>
  );
}

interface TurnProps {
  turn: ShownTurn;
  onOpen(opened: Opened): void;
  onIntent(intent: Intent): void;
}

function Turn({ turn, onOpen, onIntent }: TurnProps) {
  const [isUnfolded, setUnfolded] = useState(false);
  const choice = { by: turn.author, turn: String(turn.id) };
  const title = oneLine(turnTitle(turn, showTime).replace(/\s+/g, ' '));
  const [state, check] = [turnState(turn), checkResult(turn)];
  return (
    <li class={turn.isUncommitted ? 'turn' : 'turn finished'}>
      <button
        type="button"
        class="title"
        title={title}
        aria-expanded={isUnfolded}
        onClick={() => setUnfolded(!isUnfolded)}
      >
        <Icon name={isUnfolded ? 'chevron-down' : 'chevron-right'} />
        <bdi class={isUnfolded ? 'grow' : 'clipped grow'}>{title}</bdi>
        <Age of={turn.time} />
      </button>
      <div class="facts">
        <div class="muted grow">
          <span>{t('turn {0}', turn.id)}</span>
          <span>{describeWork(turn)}</span>
          <span>{state.text}</span>
          {check && (
            <span title={oneLine(turn.check?.command ?? '')}>
              <MarkIcon {...check} /> {check.text}
            </span>
          )}
        </div>
        {turn.isUncommitted && (
          <ActButtons
            choice={choice}
            onDiff={() => onOpen(choice)}
            onAct={(act) => onIntent({ act, choice, title })}
          />
        )}
      </div>
      {isUnfolded && <Files turn={turn} onOpen={(path) => onOpen({ ...choice, path })} />}
    </li>
  );
}

function Files({ turn, onOpen }: { turn: ShownTurn; onOpen(path: string): void }) {
  return (
    <Rows items={turn.listed} total={turn.files} first={12}>
      {({ path, ...counts }) => (
        <li key={path} class="row">
          {turn.isUncommitted ? (
            <PathLink path={path} onOpen={() => onOpen(path)} />
          ) : (
            <bdi class="clipped">{oneLine(path)}</bdi>
          )}
          <span class="grow" />
          <span class="muted counts">{showLineCounts(counts)}</span>
        </li>
      )}
    </Rows>
  );
}

function showTime(time: number): string {
  const { lang } = document.documentElement;
  return new Date(time).toLocaleString(lang, { dateStyle: 'medium', timeStyle: 'short' });
}

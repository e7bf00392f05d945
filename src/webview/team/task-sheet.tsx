import { useState } from 'preact/hooks';
import { oneLine } from '../../core/base/safe-text';
import type { TimelineEntry } from '../../core/state/folds/task';
import { PERSON } from '../../core/state/model/participant';
import { request } from '../connection';
import { useAnswer, usePage } from '../hooks';
import { t } from '../l10n';
import { Age } from '../parts/age';
import { patchLines } from '../parts/diff-dialog';
import { Markdown } from '../parts/markdown';
import { Empty, Notice } from '../parts/panel';
import { Avatar, Name } from '../parts/participant';
import { Sheet } from '../parts/sheet';
import { MarkIcon } from './mark-icon';
import {
  factsOf,
  hasFrozenDiff,
  rolesOf,
  roundsOf,
  statusLine,
  statusMark,
  stepMark,
  wordsOf,
} from './task-words';

const MOST_DIFF_CHARACTERS = 200_000;

/** One task, with each step of each round. */
export function TaskSheet({ id, onClose }: { id: string; onClose(): void }) {
  const { root, you } = usePage().session;
  const { answer: task, error } = useAnswer('task show', { id }, ['board', 'state', 'git']);
  const [review, setReview] = useState<TimelineEntry>();
  const [failure, setFailure] = useState<string>();

  function archive(): void {
    if (task?.isOpen && !confirm(t('This task is still open. Archive it?'))) return;
    request(root, 'task archive', { id }).then(onClose, ({ message }: Error) =>
      setFailure(message),
    );
  }

  return (
    <>
      <Sheet title={task?.title ?? id} onClose={onClose}>
        <div class="sheet-body">
          {(error ?? failure) && <Notice>{error ?? failure}</Notice>}
          {task && (
            <>
              <div class="summary">
                <span class="tag">
                  <MarkIcon {...statusMark(task)} /> {statusLine(task)}
                </span>
                {rolesOf(task).map(({ role, name }) => (
                  <span key={role} class="role">
                    <Avatar name={name} /> <Name name={name} /> <span class="muted">{role}</span>
                  </span>
                ))}
                <code class="muted grow">{id}</code>
                {you === PERSON && !task.isArchived && (
                  <button type="button" class="choice" onClick={archive}>
                    {t('Archive')}
                  </button>
                )}
              </div>
              {factsOf(task).map((fact) => (
                <p key={fact.text} class="fact">
                  <MarkIcon {...fact} /> {oneLine(fact.text)}
                </p>
              ))}
              {roundsOf(task.timeline).map(([round, entries]) => (
                <section key={round} aria-label={t('Round {0}', round)}>
                  <h3>{t('Round {0}', round)}</h3>
                  {entries.map((entry) => (
                    <StepRow key={entry.event} entry={entry} onDiff={() => setReview(entry)} />
                  ))}
                </section>
              ))}
            </>
          )}
        </div>
      </Sheet>
      {review && <FrozenDiff id={id} event={review.event} onClose={() => setReview(undefined)} />}
    </>
  );
}

function StepRow({ entry, onDiff }: { entry: TimelineEntry; onDiff(): void }) {
  const mark = stepMark(entry.step);
  const words = wordsOf(entry);
  return (
    <article class="step">
      <MarkIcon {...mark} />
      <header>
        <Name name={entry.by} /> <span>{oneLine(mark.text)}</span>
        {hasFrozenDiff(entry) && (
          <button type="button" class="link" onClick={onDiff}>
            {t('Open frozen diff')}
          </button>
        )}
      </header>
      <Age of={entry.at} />
      {words && <Markdown text={words} />}
    </article>
  );
}

interface FrozenDiffProps {
  id: string;
  /** By default, the latest review. */
  event?: string;
  onClose(): void;
}

export function FrozenDiff({ id, event, onClose }: FrozenDiffProps) {
  const { answer, error } = useAnswer('task diff', { id, event }, []);
  const patch = answer?.patch;
  return (
    <Sheet title={t('Frozen diff, round {0}', answer?.round ?? '…')} onClose={onClose} isWide>
      {error && <Notice>{error}</Notice>}
      {patch === '' && <Empty icon="diff">{t('The diff is empty.')}</Empty>}
      {patch && <pre>{patchLines(patch.slice(0, MOST_DIFF_CHARACTERS))}</pre>}
      {patch && patch.length > MOST_DIFF_CHARACTERS && (
        <Notice>{t('The diff is cut here. pair task diff prints all of it.')}</Notice>
      )}
    </Sheet>
  );
}

import { useState } from 'preact/hooks';
import { oneLine } from '../../core/base/safe-text';
import { PERSON } from '../../core/state/model/participant';
import type { TaskView } from '../../core/team/task-views';
import { request } from '../connection';
import { useAnswer, usePage } from '../hooks';
import { t } from '../l10n';
import { Age } from '../parts/age';
import { Panel } from '../parts/panel';
import { Avatar } from '../parts/participant';
import { Rows } from '../parts/rows';
import { SearchField } from '../parts/search-field';
import { MarkIcon } from './mark-icon';
import { TaskSheet } from './task-sheet';
import { matchesSearch, rolesOf, statusLine, statusMark } from './task-words';

export function TasksPanel() {
  const { session, now } = usePage();
  const { root, you } = session;
  const { answer = [], error } = useAnswer(
    'task list',
    { archived: true },
    ['board', 'state', 'git'],
    now,
  );
  const [search, setSearch] = useState('');
  const [shown, setShown] = useState<string>();
  const [failure, setFailure] = useState<string>();
  if (answer.length === 0 && !error) return null;

  const found = answer.filter((task) => matchesSearch(task, search));
  const archived = found.filter(({ isArchived }) => isArchived);
  const rows = (tasks: TaskView[]) => (
    <Rows items={tasks} first={5}>
      {(task) => <TaskRow key={task.id} task={task} onOpen={() => setShown(task.id)} />}
    </Rows>
  );

  function clearArchived(): void {
    if (!confirm(t('Forget all archived tasks, and delete their attachments?'))) return;
    request(root, 'task clear', {}).then(
      () => setFailure(undefined),
      ({ message }: Error) => setFailure(message),
    );
  }

  return (
    <Panel
      id="tasks"
      title={t('Tasks')}
      aside={<SearchField label={t('Search tasks')} value={search} onInput={setSearch} />}
      error={error ?? failure}
    >
      {found.length === 0 && !error && <p class="row muted">{t('Nothing matches.')}</p>}
      {rows(found.filter(({ isArchived }) => !isArchived))}
      {archived.length > 0 && (
        <details open={search !== ''}>
          <summary>{t('Archived ({0})', archived.length)}</summary>
          {rows(archived)}
          {you === PERSON && (
            <p class="row">
              <button type="button" class="link" onClick={clearArchived}>
                {t('Clear archived tasks…')}
              </button>
            </p>
          )}
        </details>
      )}
      {shown !== undefined && <TaskSheet id={shown} onClose={() => setShown(undefined)} />}
    </Panel>
  );
}

function TaskRow({ task, onOpen }: { task: TaskView; onOpen(): void }) {
  const roles = rolesOf(task);
  return (
    <li>
      <button type="button" class="item" onClick={onOpen}>
        <MarkIcon {...statusMark(task)} />
        <span class="lines">
          <span class="clipped">{oneLine(task.title)}</span>
          <span class="muted clipped">
            {statusLine(task)} · <Age of={task.updated} />
          </span>
        </span>
        {roles.map(({ role, name }) => (
          <span key={role} title={`${role}: ${oneLine(name)}`}>
            <Avatar name={name} />
          </span>
        ))}
      </button>
    </li>
  );
}

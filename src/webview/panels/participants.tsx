import { useState } from 'preact/hooks';
import { oneLine } from '../../core/base/safe-text';
import { PERSON } from '../../core/state/model/participant';
import type { ParticipantView } from '../../core/state/participants/roster';
import { request } from '../connection';
import { usePage } from '../hooks';
import { t } from '../l10n';
import { Age } from '../parts/age';
import { IconButton } from '../parts/icon';
import { Empty, Panel } from '../parts/panel';
import { Avatar, Name } from '../parts/participant';
import { PathLink } from '../parts/path-link';
import { Rows } from '../parts/rows';
import { listOf } from '../phrases';

export function ParticipantsPanel() {
  const { participants } = usePage().session;
  const [error, setError] = useState<string>();
  return (
    <Panel id="participants" title={t('Participants and claims')} error={error}>
      {participants.length === 0 && (
        <Empty icon="organization">{t('Agents appear here when they claim or post.')}</Empty>
      )}
      {participants.map((each) => (
        <Participant key={each.name} participant={each} setError={setError} />
      ))}
    </Panel>
  );
}

interface ParticipantProps {
  participant: ParticipantView;
  setError(message?: string): void;
}

function Participant({ participant, setError }: ParticipantProps) {
  const { root, you, claims } = usePage().session;
  const { name, presence, waitingFor, isRemote, parent, prompt, worktree } = participant;
  const facts = [worktree && t('in {0}', worktree.replace(/.*[\\/]/, '')), parent && prompt];
  const note = oneLine(facts.filter(Boolean).join(' · '));
  const holds = claims
    .filter(({ agent }) => agent === name)
    .flatMap((claim) => claim.paths.map((path) => ({ path, claim })));
  const activity = isRemote
    ? t('remote')
    : waitingFor.length > 0
      ? t('waiting for {0}', listOf(waitingFor.map(oneLine), 2))
      : { working: t('working'), idle: t('idle'), gone: t('gone') }[presence];

  const force = name !== you;
  const release = (path: string) => {
    if (force && !confirm(t('End the claim of {0} on {1}? No file changes.', name, path))) return;
    request(root, 'release', { paths: [path], force, holders: [name] }).then(
      () => setError(undefined),
      (error: Error) => setError(error.message),
    );
  };

  return (
    <div class={parent ? 'participant subagent' : 'participant'}>
      <div class="row">
        <Avatar name={name} />
        <Name name={name} />
        {name !== PERSON && <span class={`presence clipped ${presence}`}>{activity}</span>}
        {note !== '' && (
          <span class="muted clipped grow" title={note}>
            {note}
          </span>
        )}
      </div>
      <Rows items={holds} first={6}>
        {({ path, claim }) => (
          <li key={path} class="row">
            <PathLink path={path} />
            <span class="muted clipped grow" title={oneLine(claim.note)}>
              {oneLine(claim.note)}
            </span>
            {!isRemote && (!force || you === PERSON) && (
              <IconButton
                icon="unlock"
                label={force ? t('Force release {0}', path) : t('Release {0}', path)}
                onClick={() => release(path)}
              />
            )}
            <Age of={claim.since} />
          </li>
        )}
      </Rows>
    </div>
  );
}

import { useMemo } from 'preact/hooks';
import type { FileChange, GitStatus } from '../../core/git/status';
import { PathIndex } from '../../core/repo/overlap';
import { useAnswer, usePage } from '../hooks';
import { t } from '../l10n';
import { Icon } from '../parts/icon';
import { Empty, Panel } from '../parts/panel';
import { Avatar, Name } from '../parts/participant';
import { PathLink } from '../parts/path-link';
import { Rows } from '../parts/rows';

export function ChangesPanel() {
  const { claims, ignoresCase } = usePage().session;
  const { answer: status, error } = useAnswer('status', {}, ['git']);
  const holders = useMemo(() => {
    const index = new PathIndex<string>({ ignoresCase });
    for (const { agent, paths } of claims) for (const path of paths) index.add(path, agent);
    return index;
  }, [claims, ignoresCase]);

  return (
    <Panel
      id="changes"
      title={t('Working tree')}
      aside={status && <Branch {...status} />}
      error={error}
    >
      {status?.changes.length === 0 && <Empty icon="check">{t('No uncommitted changes.')}</Empty>}
      <Rows items={status?.changes ?? []} first={12}>
        {(change) => (
          <Change
            key={change.code + change.path}
            change={change}
            holder={holders.covering(change.path)[0]}
          />
        )}
      </Rows>
    </Panel>
  );
}

function Branch({ branch, head, upstream }: GitStatus) {
  return (
    <span class="tag">
      <Icon name={branch === undefined ? 'git-commit' : 'git-branch'} />
      <span class="clipped">{branch ?? head?.slice(0, 7)}</span>
      {upstream &&
        upstream.ahead + upstream.behind > 0 &&
        ` ${upstream.behind}↓ ${upstream.ahead}↑`}
    </span>
  );
}

function Change({ change, holder }: { change: FileChange; holder?: string }) {
  const { letter, title } = describe(change);
  const isStaged = !change.isConflicted && !/^[.?]/.test(change.code);
  return (
    <li class="row">
      <abbr class="change" data-letter={letter} title={title}>
        {letter}
      </abbr>
      <PathLink path={change.path} />
      <span class="muted clipped grow">{isStaged && t('staged')}</span>
      {holder !== undefined && (
        <span class="holder" title={t('Claimed by {0}', holder)}>
          <Name name={holder} />
          <Avatar name={holder} />
        </span>
      )}
    </li>
  );
}

function describe({ code, from, isConflicted }: FileChange): { letter: string; title: string } {
  if (isConflicted) return { letter: '!', title: t('Conflict') };
  if (code === '??') return { letter: 'U', title: t('Untracked') };
  if (code.includes('D')) return { letter: 'D', title: t('Deleted') };
  if (code.includes('A')) return { letter: 'A', title: t('Added') };
  if (from !== undefined) return { letter: 'R', title: t('Renamed from {0}', from) };
  return { letter: 'M', title: t('Modified') };
}

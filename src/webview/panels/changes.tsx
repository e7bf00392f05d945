import type { ComponentChildren } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { PathIndex } from '../../core/base/overlap';
import type { FileChange, GitStatus } from '../../core/git/status';
import { UNKNOWN } from '../../core/journal/by-author';
import {
  type AuthorWork,
  type BranchWork,
  countFiles,
  describeBranch,
  showLineCounts,
} from '../authors';
import { useAnswer, usePage } from '../hooks';
import { t } from '../l10n';
import { DiffDialog } from '../parts/diff-dialog';
import { Icon } from '../parts/icon';
import { Empty, Panel } from '../parts/panel';
import { Avatar, Name } from '../parts/participant';
import { PathLink } from '../parts/path-link';
import { Rows } from '../parts/rows';
import { ActButtons } from '../work/act-buttons';
import { ActDialog, type Intent } from '../work/act-dialog';

/** For a file that git's status lists under another name, as the old one of a rename. */
const CODES = { added: '??', modified: '.M', deleted: '.D' };

export function ChangesPanel() {
  const { claims, ignoresCase } = usePage().session;
  const { answer: status, error } = useAnswer('changes', {}, ['git', 'board']);
  const [opened, setOpened] = useState<{ path?: string; by: string }>();
  const [intent, setIntent] = useState<Intent>();
  const holders = useMemo(() => {
    const index = new PathIndex<string>({ ignoresCase });
    for (const { agent, paths } of claims) for (const path of paths) index.add(path, agent);
    return index;
  }, [claims, ignoresCase]);

  const { authors = [], branches = [], rest = { count: 0, listed: [] } } = status ?? {};
  const isClean = status && authors.length + branches.length + rest.count === 0;
  const changes = new Map(status?.changes.map((change) => [change.path, change]));

  return (
    <Panel
      id="changes"
      title={t('Working tree')}
      aside={status && <Branch {...status} />}
      error={error}
    >
      {isClean && <Empty icon="check">{t('No uncommitted changes.')}</Empty>}
      {authors.map((work) => (
        <Author
          key={work.author ?? ''}
          work={work}
          branch={branches.find(({ members }) => members.includes(work.author ?? ''))?.name}
          onOpen={setOpened}
          onIntent={setIntent}
        >
          <Rows items={work.listed} total={work.files} first={6}>
            {({ path, status: kind, ...counts }) => (
              <Change
                key={path}
                change={changes.get(path) ?? { path, code: CODES[kind] }}
                holder={holders.covering(path).find((holder) => holder !== work.author)}
                counts={showLineCounts(counts)}
                onOpen={() => setOpened({ path, by: work.author ?? UNKNOWN })}
              />
            )}
          </Rows>
        </Author>
      ))}
      {branches.map((branch) => (
        <BranchSection key={branch.name} branch={branch} />
      ))}
      <Rows items={rest.listed} total={rest.count} first={12}>
        {(change) => (
          <Change
            key={change.code + change.path}
            change={change}
            holder={holders.covering(change.path)[0]}
          />
        )}
      </Rows>
      {opened && <DiffDialog {...opened} onClose={() => setOpened(undefined)} />}
      {intent && <ActDialog intent={intent} onClose={() => setIntent(undefined)} />}
    </Panel>
  );
}

interface AuthorProps {
  work: AuthorWork;
  /** Where its commits go, if not to HEAD. */
  branch?: string;
  onOpen(opened: { by: string }): void;
  onIntent(intent: Intent): void;
  children: ComponentChildren;
}

function Author({ work, branch, onOpen, onIntent, children }: AuthorProps) {
  const { author, files } = work;
  const choice = { by: author ?? UNKNOWN };
  return (
    <section class="author" aria-label={t('Changes by {0}', author ?? t('an unknown author'))}>
      <div class="row">
        {author === undefined ? (
          <span class="avatar" aria-hidden="true">
            ?
          </span>
        ) : (
          <Avatar name={author} />
        )}
        {author === undefined ? (
          <span class="name">{t('Unknown author')}</span>
        ) : (
          <Name name={author} />
        )}
        <span class="muted clipped grow">
          {branch === undefined
            ? countFiles(files)
            : t('{0}, new for {1}', countFiles(files), branch)}
        </span>
        <ActButtons
          choice={choice}
          onDiff={() => onOpen(choice)}
          onAct={(act) => onIntent({ act, choice })}
        />
        <span class="muted counts">{showLineCounts(work)}</span>
      </div>
      {children}
    </section>
  );
}

function BranchSection({ branch }: { branch: BranchWork }) {
  const { name, author, listed, files } = branch;
  return (
    <section class="author" aria-label={t('Branch {0}', name)}>
      <div class="row">
        <Avatar name={author} />
        <span class="tag" title={t('Branch {0}', name)}>
          <Icon name="git-branch" />
          <span class="clipped">{name}</span>
        </span>
        <span class="muted clipped grow">{describeBranch(branch)}</span>
        <span class="muted counts">{showLineCounts(branch)}</span>
      </div>
      <Rows items={listed} total={files} first={3}>
        {({ path, status, ...counts }) => (
          <Change
            key={path}
            change={{ path, code: CODES[status] }}
            counts={showLineCounts(counts)}
          />
        )}
      </Rows>
    </section>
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

interface ChangeProps {
  change: FileChange;
  holder?: string;
  counts?: string;
  onOpen?(): void;
}

function Change({ change, holder, counts, onOpen }: ChangeProps) {
  const { letter, title } = describe(change);
  const isStaged = !change.isConflicted && !/^[.?]/.test(change.code);
  return (
    <li class="row">
      <abbr class="change" data-letter={letter} title={title}>
        {letter}
      </abbr>
      <PathLink path={change.path} onOpen={onOpen} />
      <span class="muted clipped grow">{isStaged && t('staged')}</span>
      {holder !== undefined && (
        <span class="holder" title={t('Claimed by {0}', holder)}>
          <Name name={holder} />
          <Avatar name={holder} />
        </span>
      )}
      {counts && <span class="muted counts">{counts}</span>}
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

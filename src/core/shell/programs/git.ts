import { basename, dirname, resolve } from 'node:path';
import { repoAround } from '../../base/repo';
import { type Call, noteStep, noteUnknown, pathOf } from '../model/call';
import { optionReader } from '../model/options';
import { isResolved, UNRESOLVED } from '../model/reading';
import { absolute, type Outcome, streamContent } from '../model/shell';
import { gitListing } from './listings';

/** These change neither files, the index nor a branch. */
const READERS = new Set(
  `status log show diff shortlog whatchanged blame annotate grep describe rev-parse rev-list
  ls-files ls-tree ls-remote cat-file show-ref show-branch for-each-ref name-rev merge-base
  merge-tree diff-tree diff-files diff-index range-diff cherry check-ignore check-attr var help
  check-ref-format count-objects verify-commit verify-tag version reflog fsck hash-object config
  write-tree commit-tree notes gc`.split(/\s+/),
);

/** The forms of other subcommands that only list. */
const LISTINGS = new Map([
  ['stash', /^(list|show)( |$)/],
  ['worktree', /^list( |$)/],
  ['submodule', /^(status|summary|$)/],
  ['bisect', /^(log|view|visualize|terms)( |$)/],
  ['sparse-checkout', /^list$/],
  ['remote', /^(-v|show|get-url|$)/],
  ['tag', /^(-l|--list|-n|--sort|--contains|--points-at|$)/],
  ['branch', /^(-[avrl]+( |$)|--(list|all|remotes|show-current|(no-)?(merged|contains))|$)/],
]);

const readGlobals = optionReader(
  `C= c= git-dir= work-tree= namespace= config-env= literal-pathspecs noglob-pathspecs
  icase-pathspecs glob-pathspecs`,
  { stopsAtOperand: true },
);

export function git(call: Call): Outcome {
  const globals = readGlobals(call.args);
  const [subcommand = 'help', ...args] = globals.operands;
  const { variables, cwd, input } = call.shell;
  const start = globals.values('C').filter(Boolean).reduce(absolute, cwd);
  const program = isResolved(subcommand) ? `git ${subcommand}` : 'git';
  const origin = { ...call, program, shell: { ...call.shell, cwd: start } };

  if (READERS.has(subcommand) || LISTINGS.get(subcommand)?.test(args.join(' '))) {
    return readOnly({ ...origin, args });
  }
  if (args[0] === '-h' || args[0] === '--help') return {};

  const gitDir = globals.value('git-dir') ?? variables.get('GIT_DIR');
  const workTree = globals.value('work-tree') ?? variables.get('GIT_WORK_TREE');
  const folder = folderOf(start, gitDir, workTree);
  const isOrdinary = isResolved(subcommand) && !globals.has('icase-pathspecs', 'glob-pathspecs');
  if (!isOrdinary) {
    noteUnknown(origin);
    return {};
  }
  if (variables.has('GIT_INDEX_FILE')) noteUnknown(origin);
  noteStep(origin, {
    kind: 'git',
    folder,
    subcommand,
    args,
    config: Object.fromEntries(globals.values('c').map(toSetting)),
    hasLiteralPathspecs:
      globals.has('literal-pathspecs', 'noglob-pathspecs') ||
      variables.get('GIT_LITERAL_PATHSPECS') === '1',
    indexFile: variables.get('GIT_INDEX_FILE'),
    input: subcommand === 'apply' ? streamContent(input) : UNRESOLVED,
  });
  return {};
}

const GH_READS = /^(api|search|status|auth status|\w+ (view|list|diff|status|checks))( |$)/;

/** GitHub's client runs git too, and `gh pr checkout` switches the branch. */
export function gh(call: Call): void {
  const words = call.args.join(' ');
  if (!GH_READS.test(words)) noteUnknown(call);
  // With no branch named, it pushes HEAD's and opens the pull request for that.
  if (
    /^pr (create|new)\b/.test(words) &&
    !call.args.some((arg) => /^(-H|--head|--help$)/.test(arg))
  ) {
    const step = {
      subcommand: 'push',
      args: [],
      config: {},
      hasLiteralPathspecs: false,
      input: '',
    };
    noteStep(
      { ...call, program: 'gh pr create' },
      { kind: 'git', folder: call.shell.cwd, ...step },
    );
  }
  if (/^(pr checkout|co) /.test(words)) git({ ...call, args: ['switch', UNRESOLVED] });
}

function readOnly(call: Call): Outcome {
  const { program, args, shell } = call;
  for (const [index, arg] of args.entries()) {
    const output = arg === '--output' ? args[index + 1] : /^--output=(.*)/s.exec(arg)?.[1];
    if (output) noteStep(call, { kind: 'write', path: pathOf(call, output), content: UNRESOLVED });
    if (program === 'git config' && /^(-f|--file)/.test(arg)) noteUnknown(call);
    if (program === 'git grep' && /^(-O|--open)/.test(arg)) noteUnknown(call);
  }

  if (args.join(' ') !== '--show-toplevel' || !isResolved(shell.cwd)) return gitListing(call);
  return { output: () => `${repoAround(resolve(shell.cwd))?.root ?? UNRESOLVED}\n` };
}

/** Unresolved when the git folder and the working tree do not belong together. */
function folderOf(start: string, gitDir?: string, workTree?: string): string {
  if (gitDir === undefined && workTree === undefined) return start;
  const tree = absolute(start, workTree ?? '.');
  const folder = absolute(start, gitDir ?? '.git');
  if (!isResolved(tree + folder) || basename(folder) !== '.git') return UNRESOLVED;
  return resolve(dirname(folder)) === resolve(tree) ? tree : UNRESOLVED;
}

function toSetting(text: string): [string, string] {
  const [key = '', ...value] = text.split('=');
  return [key.toLowerCase(), value.length > 0 ? value.join('=') : 'true'];
}

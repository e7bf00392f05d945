import { type Call, noteUnknown, pathOf } from '../model/call';
import { leadsToFolder, listFolder } from '../model/disk';
import { expandGlob } from '../model/globs';
import { optionReader } from '../model/options';
import { asked } from '../model/questions';
import { isResolved, UNRESOLVED } from '../model/reading';
import { countFindings, type Outcome } from '../model/shell';
import { hasWildcard } from '../model/wildcard';

// Programs that list files for another to act on, as in `git ls-files -o | xargs rm`. Git is asked
// for the list outside the agent's sandbox, so only options that are known to be harmless pass.

const GIT_LISTINGS: Record<string, { options: RegExp; added: string[] }> = {
  'git ls-files': {
    options:
      /^(-[cdmoiz]+|--(cached|deleted|modified|others|ignored|exclude-standard|directory|no-empty-directory|full-name|exclude=.*))$/,
    added: [],
  },
  'git status': {
    options: /^(-s|-u(all|no|normal)?|--(short|porcelain(=v1)?|untracked-files(=\w+)?))$/,
    added: ['--ignore-submodules=dirty'],
  },
  'git diff': {
    options:
      /^(-[zRp]|-U\d+|--(name-only|name-status|cached|staged|relative|binary|no-color|no-renames|diff-filter=\w+))$/,
    added: [
      '--no-ext-diff',
      '--no-textconv',
      '--no-color',
      '--ignore-submodules=dirty',
      '--submodule=short',
    ],
  },
  'git grep': {
    options: /^(-[lziwIEFGPe]+|--(name-only|files-with-matches|untracked|null))$/,
    added: ['--no-color', '--no-recurse-submodules'],
  },
};

export function gitListing(call: Call): Outcome {
  const { program, args, shell } = call;
  const listing = GIT_LISTINGS[program];
  const isKnown = (arg: string) =>
    arg === '--' || !arg.startsWith('-') || listing?.options.test(arg);
  if (!listing || !args.every(isKnown) || shell.variables.has('GIT_INDEX_FILE')) return {};
  const words = [program.slice('git '.length), ...listing.added, ...args];
  return asked(call, { kind: 'git', folder: shell.cwd, args: words });
}

const readSearch = optionReader(`l|files-with-matches r|R|recursive i|ignore-case w|word-regexp I s
  F|fixed-strings E|extended-regexp P|perl-regexp Z|0|null e|regexp= include= exclude= exclude-dir=
  g|glob= hidden`);

/** `grep -rl` and `rg -l`. Git answers, so the list lacks ignored files, which are nobody's work. */
export function filesWithMatches(call: Call): Outcome | undefined {
  const args = readSearch(call.args);
  if (!args.has('files-with-matches') || args.strangers.length > 0) return undefined;
  const isRipgrep = call.program === 'rg';
  const paths = [...args.operands];
  const patterns = args.has('regexp') ? args.values('regexp') : paths.splice(0, 1);
  if (paths.length === 0 && !isRipgrep && !args.has('recursive')) return undefined;

  const globs = args.values('glob');
  const wanted = [...args.values('include'), ...globs.filter((glob) => !glob.startsWith('!'))];
  const unwanted = [
    ...args.values('exclude'),
    ...args.values('exclude-dir'),
    ...globs.flatMap((glob) => (glob.startsWith('!') ? [glob.slice(1)] : [])),
    ...(isRipgrep && !args.has('hidden') ? ['.*'] : []),
  ];
  const roots = paths.length > 0 ? paths : ['.'];
  const pathspecs = [
    ...roots.flatMap((root) =>
      wanted.length > 0 ? wanted.map((name) => `:(glob)${root}/**/${name}`) : [`:(glob)${root}`],
    ),
    ...unwanted.flatMap((name) => [`:(exclude,glob)**/${name}`, `:(exclude,glob)**/${name}/**`]),
  ];
  const flags = ['ignore-case', 'word-regexp', 'extended-regexp', 'perl-regexp', 'fixed-strings']
    .filter((name) => args.has(name))
    .map((name) => `--${name}`);
  const words = [
    ...['grep', '--no-color', '--no-recurse-submodules', '--untracked', '-l'],
    ...[isRipgrep ? '--perl-regexp' : '--basic-regexp', ...flags],
    ...patterns.flatMap((pattern) => ['-e', pattern]),
    ...['--', ...pathspecs],
  ];
  return asked(call, { kind: 'git', folder: call.shell.cwd, args: words }, { isPartial: true });
}

/** Plain `ls` of one folder, or of files. A reader's patterns come unexpanded. */
export function ls(call: Call): Outcome {
  const { args, shell } = call;
  const operands = args.filter((arg) => !arg.startsWith('-'));
  if (!args.every((arg) => isResolved(arg) && /^([^-]|-[1d]+$)/.test(arg))) return {};
  const output = () => {
    const paths = operands.flatMap((each) => (hasWildcard(each) ? expandGlob(shell, each) : each));
    const [first = '.', ...others] = paths;
    const isEntered = (path: string) =>
      !args.join(' ').match(/(^| )-1?d/) && leadsToFolder(pathOf(call, path));
    if (countFindings(shell.findings) > 0) noteUnknown(call);
    if (!isResolved(pathOf(call, first)) || (others.length > 0 && paths.some(isEntered)))
      return UNRESOLVED;
    const names = isEntered(first)
      ? listFolder(pathOf(call, first))
          .map(({ name }) => name)
          .filter((name) => !name.startsWith('.'))
      : paths;
    return names.map((name) => `${name}\n`).join('');
  };
  return { output };
}

export function ripgrep(call: Call): Outcome | undefined {
  if (call.args.some((arg) => /^--(pre|hostname-bin)(=|$)/.test(arg))) noteUnknown(call);
  return filesWithMatches(call);
}

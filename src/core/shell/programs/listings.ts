import { type Call, noteUnknown } from '../model/call';
import { optionReader } from '../model/options';
import { asked } from '../model/questions';
import type { Outcome } from '../model/shell';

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

export function ripgrep(call: Call): Outcome | undefined {
  if (call.args.some((arg) => /^--(pre|hostname-bin)(=|$)/.test(arg))) noteUnknown(call);
  return filesWithMatches(call);
}

import { basename, dirname, join, resolve, win32 } from 'node:path';
import { type Call, noteStep, noteUnknown } from '../model/call';
import { listFolder } from '../model/disk';
import { isResolved, UNRESOLVED } from '../model/reading';
import { absolute, type Outcome } from '../model/shell';
import { wildcard } from '../model/wildcard';
import { runProgram } from '../programs/table';
import { type Argument, type Bound, madeFrom, type Value } from './parameters';

type Origin = Pick<Call, 'program' | 'shell'>;

interface CmdletCall extends Omit<Call, 'args'> {
  bound: Bound;
  /** What the pipeline gives it. */
  input: Value;
}

export interface Result extends Pick<Outcome, 'succeeds'> {
  value?: Value;
}

interface Cmdlet {
  /** Its own first, and then its aliases on Windows. */
  names: string;
  positions: string[];
  syntax: string;
  // biome-ignore lint/suspicious/noConfusingVoidType: most cmdlets have no result to tell.
  run(call: CmdletCall): Result | void;
}

const WILDCARD = /[*?[]/;
const LITERAL = 'lp|pspath|literalpath=';
const PATH = `path= ${LITERAL}`;

const READERS = new Set(
  `write-output write echo get-childitem gci ls dir get-item gi get-itemproperty gp get-location gl pwd get-command gcm
  get-date get-process gps ps get-filehash get-member gm get-unique get-help test-path resolve-path
  rvpa convert-path split-path select-string sls select-object select sort-object sort where-object
  where ? measure-object measure group-object group compare-object compare diff format-table ft
  format-list fl format-wide fw format-hex out-string out-null out-host write-host write-error
  write-warning write-verbose convertfrom-json convertto-json convertfrom-csv convertto-csv
  import-csv start-sleep sleep clear-host cls set-strictmode throw break continue findstr
  if elseif else for while do until try catch finally`.split(/\s+/),
);

/** Whether it writes nothing itself. The script blocks among its arguments may. */
export function isReader(name: string, args: Argument[]): boolean {
  // With a name in place of a block, this one calls that method: `ForEach-Object Delete`.
  if (/^(foreach-object|foreach|%)$/.test(name)) {
    return args.every(({ items }) => !items.some((item) => /^[a-z]+$/i.test(item)));
  }
  return READERS.has(name);
}

/** `Env:`, `HKCU:` and `C:name` lead to no path that is known here. */
function fileAt(call: Origin, typed: string): string {
  const path = typed.replaceAll('\\', '/');
  if (/^(\w{2,}:|\w:(?!\/))/.test(path)) return UNRESOLVED;
  const home = call.shell.variables.get('HOME') ?? UNRESOLVED;
  const file = absolute(call.shell.cwd, /^~(\/|$)/.test(path) ? home + path.slice(1) : path);
  return isResolved(file) ? resolve(file) : UNRESOLVED;
}

/**
 * Wildcards ignore letter case. The result is unresolved if one matches nothing yet, or is not in
 * the last name of the path.
 */
export function filesMatching(call: Origin, typed: string): string[] {
  const file = fileAt(call, typed);
  if (!WILDCARD.test(typed) || !isResolved(file)) return [file];
  if (WILDCARD.test(win32.dirname(typed))) return [UNRESOLVED];
  const isMatch = wildcard(basename(file).toLowerCase());
  const names = listFolder(dirname(file)).map(({ name }) => name);
  call.shell.budget.spend(names.length);
  const found = names.filter((name) => isMatch(name.toLowerCase()));
  return found.length > 0 ? found.map((name) => join(dirname(file), name)) : [UNRESOLVED];
}

/** Without a path, it takes them from the pipeline. */
function filesOf(call: CmdletCall): string[] {
  const literal = call.bound.get('literalpath')?.items.map((typed) => fileAt(call, typed));
  const typed = call.bound.get('path')?.items ?? [UNRESOLVED];
  return literal ?? typed.flatMap((each) => filesMatching(call, each));
}

function textOf({ bound }: CmdletCall, parameter: string): string | undefined {
  return bound.get(parameter)?.items[0];
}

/**
 * The bytes depend on the version of PowerShell and its encoding, so they are never taken as known.
 * A file that gets back a changed copy of what was read from it is edited, and not overwritten.
 */
export function write(call: Origin, path: string, value: Value, isAppend: boolean) {
  const isRewrite = !value.isStreamed && value.sources.includes(path);
  if (isRewrite) noteStep(call, { kind: 'edit', path });
  else noteStep(call, { kind: 'write', path, content: { madeFrom: value.sources }, isAppend });
}

function writer(names: string, isAlwaysAppend = false): Cmdlet {
  return {
    names,
    positions: ['path', 'value'],
    syntax: `filepath|path= ${LITERAL} inputobject|value= encoding= width= nonewline append noclobber`,
    run(call) {
      const { bound, input } = call;
      const isAppend = isAlwaysAppend || bound.has('append');
      for (const path of filesOf(call)) {
        if (bound.has('noclobber') && !isAppend) noteStep(call, { kind: 'touch', path });
        else write(call, path, bound.get('value') ?? input, isAppend);
      }
      return { value: input };
    },
  };
}

function transfer(names: string, kind: 'copy' | 'move'): Cmdlet {
  return {
    names,
    positions: ['path', 'destination'],
    syntax: `${PATH} destination= recurse`,
    run(call) {
      const isMove = kind === 'move';
      const target = fileAt(call, textOf(call, 'destination') ?? '.');
      const isRecursive = call.bound.has('recurse');
      const keepsExisting = isMove && !call.bound.has('force');
      // Each source is taken alone, so that several can land on one file.
      for (const source of filesOf(call)) {
        noteStep(call, { kind, sources: [source], target, isRecursive, keepsExisting });
      }
    },
  };
}

function rename(call: CmdletCall): void {
  const [source = UNRESOLVED] = filesOf(call);
  const name = basename(fileAt(call, textOf(call, 'newname') ?? UNRESOLVED));
  const target = isResolved(source) ? join(dirname(source), name) : UNRESOLVED;
  const how = { isIntoTarget: false, keepsExisting: true };
  noteStep(call, { kind: 'move', sources: [source], target, ...how });
}

function creator(names: string, usualType: string): Cmdlet {
  return {
    names,
    positions: ['path'],
    syntax: 'path= name= type|itemtype= value=',
    run(call) {
      const type = (textOf(call, 'itemtype') ?? usualType).toLowerCase();
      const name = textOf(call, 'name');
      for (const typed of call.bound.get('path')?.items ?? [name ? '.' : UNRESOLVED]) {
        create(call, fileAt(call, name ? `${typed}/${name}` : typed), type);
      }
    },
  };
}

function create(call: CmdletCall, path: string, type: string): void {
  if ('directory'.startsWith(type)) noteStep(call, { kind: 'make-folder', path });
  else if (!'file'.startsWith(type)) noteUnknown(call);
  else if (!call.bound.has('force')) noteStep(call, { kind: 'touch', path });
  else write(call, path, call.bound.get('value') ?? call.input, false);
}

function locator(names: string, builtin: string): Cmdlet {
  return {
    names,
    positions: ['path'],
    syntax: PATH,
    run(call) {
      const folders = builtin === 'popd' ? [] : filesOf(call);
      const isBack = /^[-+]$/.test(textOf(call, 'path') ?? '');
      const argv = [builtin, ...(isBack ? [UNRESOLVED] : folders)];
      return { succeeds: runProgram(call.shell, argv, call.runner).succeeds };
    },
  };
}

const CMDLETS: Cmdlet[] = [
  writer('Set-Content'),
  writer('Clear-Content clc'),
  writer('Add-Content ac', true),
  writer('Out-File'),
  writer('Tee-Object tee'),
  transfer('Copy-Item copy cp cpi', 'copy'),
  transfer('Move-Item move mv mi', 'move'),
  creator('New-Item ni', 'file'),
  creator('mkdir md', 'directory'),
  locator('Set-Location cd chdir sl', 'cd'),
  locator('Push-Location pushd', 'pushd'),
  locator('Pop-Location popd', 'popd'),
  {
    names: 'Rename-Item ren rni',
    positions: ['path', 'newname'],
    syntax: `${PATH} newname=`,
    run: rename,
  },
  {
    names: 'Remove-Item del erase rd ri rm rmdir',
    positions: ['path'],
    syntax: `${PATH} recurse`,
    run(call) {
      const isRecursive = call.bound.has('recurse');
      for (const path of filesOf(call)) noteStep(call, { kind: 'remove', path, isRecursive });
    },
  },
  {
    names: 'Get-Content cat gc type',
    positions: ['path'],
    syntax: `${PATH} raw encoding= head|first|totalcount= last|tail= readcount= asbytestream`,
    run: (call) => ({ value: { ...madeFrom([]), sources: filesOf(call), isStreamed: true } }),
  },
  {
    names: 'Join-Path',
    positions: ['path', 'childpath'],
    syntax: 'path= childpath=',
    run(call) {
      const child = textOf(call, 'childpath') ?? UNRESOLVED;
      const folders = call.bound.get('path')?.items ?? [UNRESOLVED];
      return { value: { items: folders.map((folder) => `${folder}/${child}`), sources: [] } };
    },
  },
];

const BY_NAME = new Map(
  CMDLETS.flatMap((cmdlet) => cmdlet.names.split(' ').map((name) => [name.toLowerCase(), cmdlet])),
);

export function cmdletNamed(name: string): Cmdlet | undefined {
  return BY_NAME.get(name);
}

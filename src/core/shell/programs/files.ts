import { type Call, noteStep, noteUnknown, type Program, pathOf } from '../model/call';
import { listFolder } from '../model/disk';
import { type Arguments, optionReader } from '../model/options';
import { type TransferStep, UNRESOLVED } from '../model/reading';
import { absolute, type Outcome, streamContent } from '../model/shell';
import { hasWildcard, wildcard } from '../model/wildcard';

/** An empty operand names no file: the program reports it and goes on. */
function pathsOf(call: Call, operands: string[]): string[] {
  return operands.filter(Boolean).map((operand) => pathOf(call, operand));
}

const readRm = optionReader('r|R|recursive');

function rm(call: Call): void {
  const args = readRm(call.args);
  // rm itself refuses `.` and `..`, but whoever types them means the folder, so they are kept.
  for (const path of pathsOf(call, args.operands)) {
    noteStep(call, { kind: 'remove', path, isRecursive: args.has('recursive') });
  }
}

const readRimraf = optionReader('g|glob G|no-glob d|dry-run cwd= impl= tmp=');

/** npm's stand-ins for `rm -rf`, which expand patterns themselves. */
function rimraf(call: Call): void {
  const args = readRimraf(call.args);
  if (args.has('dry-run')) return;
  const hasExceptions = args.has('cwd') || args.operands.some((operand) => operand.startsWith('!'));
  const isPattern = (operand: string) => !args.has('no-glob') && /[*?[{]/.test(operand);
  // Versions differ in whether they expand a pattern, and braces and exceptions are not followed.
  if (hasExceptions || args.operands.some(isPattern)) noteUnknown(call);
  const names = args.operands.flatMap((operand) =>
    isPattern(operand) ? matchesOf(call, operand) : operand,
  );
  for (const path of hasExceptions ? [] : pathsOf(call, names)) {
    noteStep(call, { kind: 'remove', path, isRecursive: true });
  }
}

/** Here `**` stands for any number of folders, but for hidden and installed ones. */
function matchesOf(call: Call, pattern: string): string[] {
  const below = (folder: string, [name, ...rest]: string[]): string[] => {
    if (name === undefined) return [folder.slice(0, -1)];
    if (!hasWildcard(name)) return below(`${folder}${name}/`, rest);
    const entries = listFolder(pathOf(call, folder || '.'));
    call.shell.budget.spend(1 + entries.length / 10);
    const isMatch = wildcard(name);
    const matching = entries.filter(
      (entry) => isMatch(entry.name) && (name.startsWith('.') || !entry.name.startsWith('.')),
    );
    if (name !== '**' || rest.length === 0)
      return matching.flatMap((entry) => below(`${folder}${entry.name}/`, rest));
    const folders = matching.filter(
      (entry) => entry.isDirectory() && entry.name !== 'node_modules',
    );
    return [
      ...below(folder, rest),
      ...folders.flatMap((entry) => below(`${folder}${entry.name}/`, [name, ...rest])),
    ];
  };
  return below('', pattern.split('/'));
}

const readPatch = optionReader(`p|strip= R|reverse i|input= d|directory= dry-run s|silent|quiet
  f|force t|batch N|forward u|unified no-backup-if-mismatch`);

function patch(call: Call): void {
  const args = readPatch(call.args);
  if (args.has('dry-run')) return;
  // It also leaves backups and rejected hunks, and bends a hunk that does not fit.
  noteUnknown(call);
  if (args.strangers.length > 0) return;
  const folder = pathOf(call, args.value('directory') ?? '.');
  const [file, source = args.value('input')] = args.operands;
  noteStep(call, {
    kind: 'patch',
    folder,
    file,
    patch:
      source === undefined ? streamContent(call.shell.input) : { file: absolute(folder, source) },
    strip: args.has('strip') ? Number(args.value('strip')) : undefined,
    isReverse: args.has('reverse'),
  });
}

function onEachOperand(kind: 'touch' | 'make-folder' | 'remove', syntax: string): Program {
  const read = optionReader(syntax);
  return (call) => {
    const args = read(call.args);
    if (args.has('no-create')) return;
    for (const path of pathsOf(call, args.operands)) noteStep(call, { kind, path });
  };
}

function changeMode(call: Call): void {
  // A mode such as `-x` looks like an option.
  const words = call.args.filter((arg) => !/^(-[RfvchHLP]+|--(?!reference).*)$/.test(arg));
  for (const path of pathsOf(call, words.slice(1))) noteStep(call, { kind: 'change-mode', path });
}

const readTee = optionReader('a|append');

function tee(call: Call): Outcome {
  const args = readTee(call.args);
  for (const path of pathsOf(call, args.operands)) {
    const content = streamContent(call.shell.input);
    noteStep(call, { kind: 'write', path, content, isAppend: args.has('append') });
  }
  return { output: call.shell.input };
}

const readTruncate = optionReader('s|size= r|reference=');

function truncate(call: Call): void {
  const args = readTruncate(call.args);
  const size = args.value('size') ?? '';
  for (const path of pathsOf(call, args.operands)) {
    const content = size === '0' ? '' : UNRESOLVED;
    noteStep(call, { kind: 'write', path, content, isAppend: /^[+>]/.test(size) });
  }
}

function dd(call: Call): void {
  const operand = (name: string) =>
    call.args.findLast((arg) => arg.startsWith(`${name}=`))?.slice(name.length + 1);
  const [source, target] = [operand('if'), operand('of')];
  if (call.args.some((arg) => arg.startsWith(UNRESOLVED))) noteUnknown(call);
  if (target === undefined) return;
  const path = pathOf(call, target);
  const isWhole = call.args.every((arg) => /^(if|of|bs|status)=/.test(arg));
  const input =
    source === undefined ? streamContent(call.shell.input) : { file: pathOf(call, source) };
  if (operand('conv')?.includes('notrunc')) noteStep(call, { kind: 'edit', path });
  else noteStep(call, { kind: 'write', path, content: isWhole ? input : UNRESOLVED });
}

const TARGET_OPTIONS = 't|target-directory= T|no-target-directory S|suffix= f|force';

function transfer(
  call: Call,
  args: Pick<Arguments, 'operands' | 'has' | 'value'>,
  how: Omit<TransferStep, 'sources' | 'target'>,
): void {
  const folder = args.value('target-directory');
  const paths = pathsOf(call, args.operands);
  const target = folder === undefined ? paths.pop() : pathOf(call, folder);
  if (target === undefined || target === '/dev/null') return;
  if (paths.length === 0 && target !== UNRESOLVED) return;
  const isExact = args.has('no-target-directory');
  const isIntoTarget = folder !== undefined || (isExact ? false : undefined);
  noteStep(call, { isIntoTarget, ...how, sources: paths, target });
}

const readCp = optionReader(`${TARGET_OPTIONS} r|R|recursive a|archive n|no-clobber i|interactive
  u|update? remove-destination parents s|symbolic-link l|link`);

function keepsExisting(args: Arguments): boolean {
  const isNeverUpdated = args.value('update')?.startsWith('none') ?? false;
  return args.has('no-clobber') || isNeverUpdated;
}

function cp(call: Call): void {
  const args = readCp(call.args);
  if (args.has('parents')) noteUnknown(call);
  else {
    transfer(call, args, {
      kind: 'copy',
      isRecursive: args.has('recursive', 'archive'),
      keepsExisting: keepsExisting(args),
      replacesLink: args.has('remove-destination'),
    });
  }
}

function mv(call: Call): void {
  const args = readCp(call.args);
  transfer(call, args, { kind: 'move', keepsExisting: keepsExisting(args), replacesLink: true });
}

const readLn = optionReader(`${TARGET_OPTIONS} n|h|no-dereference`);

function ln(call: Call): void {
  const args = readLn(call.args);
  if (args.operands.length === 1 && !args.has('target-directory')) args.operands.push('.');
  transfer(call, args, {
    kind: 'link',
    keepsExisting: !args.has('force'),
    replacesLink: true,
    ...(args.has('no-dereference') && args.operands.length === 2 && { isIntoTarget: false }),
  });
}

const readInstall = optionReader(`${TARGET_OPTIONS} d|directory m|mode= o|owner= g|group=`);

function install(call: Call): void {
  const args = readInstall(call.args);
  if (!args.has('directory')) transfer(call, args, { kind: 'copy', replacesLink: true });
  else
    for (const path of pathsOf(call, args.operands)) noteStep(call, { kind: 'make-folder', path });
}

const readRsync = optionReader(`a|archive r|recursive n|dry-run del|delete ignore-existing v|verbose
  q|quiet z|compress h|human-readable P|progress l|links p|perms t|times c|checksum I|ignore-times`);

function rsync(call: Call): void {
  const args = readRsync(call.args);
  if (args.has('dry-run')) return;
  // Filters and other machines decide what is copied in ways that are not followed here.
  if (args.strangers.length > 0 || args.operands.some((path) => /^[^/]{2,}:/.test(path))) {
    noteUnknown(call);
    return;
  }
  // To rsync, `folder/` is what `folder/.` is to cp.
  args.operands = args.operands.map((path, index, all) =>
    index < all.length - 1 && path.endsWith('/') ? `${path}.` : path,
  );
  transfer(call, args, {
    kind: 'copy',
    isRecursive: args.has('archive', 'recursive'),
    keepsExisting: args.has('ignore-existing'),
    deletesExtras: args.has('delete'),
    replacesLink: true,
  });
}

/** These come from npm, and are mostly started through a package manager. */
export const PACKAGED_PROGRAMS: Record<string, Program> = {
  rimraf,
  premove: rimraf,
  'del-cli': rimraf,
  trash: rimraf,
  'trash-cli': rimraf,
  shx: ({ args, shell, runner }) => runner.run(shell, args),
};

export const FILE_PROGRAMS: Record<string, Program> = {
  ...PACKAGED_PROGRAMS,
  rm,
  patch,
  shred: onEachOperand('remove', 'n|iterations= s|size='),
  unlink: onEachOperand('remove', ''),
  // It removes only empty folders, which hold nobody's work.
  rmdir: () => {},
  touch: onEachOperand('touch', 'c|no-create d|date= r|reference= t='),
  mkdir: onEachOperand('make-folder', 'm|mode='),
  chmod: changeMode,
  chown: changeMode,
  chgrp: changeMode,
  tee,
  truncate,
  dd,
  cp,
  mv,
  ln,
  install,
  rsync,
};

import { type Call, noteStep, noteUnknown, type Program, pathOf } from '../model/call';
import { optionReader } from '../model/options';
import { UNRESOLVED } from '../model/reading';
import type { Outcome } from '../model/shell';
import { byLines } from './filters';
import { ls, ripgrep } from './listings';

/**
 * No argument makes these write a file. `apply_patch` is here because the host sends a separate
 * hook for it.
 */
const PLAIN_READERS = new Set(
  `ls dir stat du df wc head tail tac nl od hexdump strings cut tr paste join comm column
  fold fmt rev expand unexpand grep egrep fgrep zgrep zcat cmp diff diff3 jq more realpath readlink
  md5 md5sum sha1sum sha256sum sha512sum shasum cksum which whereis type hash whoami id groups
  uname arch hostname nproc uptime free ps pgrep lsof date cal sleep seq expr bc yes printenv locale
  tty tput clear getconf jobs wait pidof umask ulimit break continue return apply_patch applypatch`
    .trim()
    .split(/\s+/),
);

export function isPlainReader(program: string): boolean {
  return PLAIN_READERS.has(program);
}

function writeTo(call: Call, typed: string | undefined): void {
  if (typed === undefined || typed === '-') return;
  noteStep(call, { kind: 'write', path: pathOf(call, typed), content: UNRESOLVED });
}

/** Reads, but for the option named `output`. */
function withOutputOption(syntax: string): Program {
  const read = optionReader(syntax);
  return (call) => writeTo(call, read(call.args).value('output'));
}

/** Reads its first operand and writes its second. */
function withOutputOperand(syntax: string): Program {
  const read = optionReader(syntax);
  return (call) => writeTo(call, read(call.args).operands[1]);
}

function unlessGiven(option: RegExp): Program {
  return (call) => {
    if (call.args.some((arg) => option.test(arg))) noteUnknown(call);
  };
}

const readSort = optionReader('o|output= k|key= t|field-separator= S= T= compress-program=');

function sort(call: Call): Outcome | undefined {
  // The order of a list seldom matters to what takes it.
  const isOfList = typeof call.shell.input === 'function' && call.args.every((arg) => arg === '-u');
  if (isOfList)
    return byLines(call, (lines) =>
      (call.args.length > 0 ? [...new Set(lines)] : lines).toSorted(),
    );
  const args = readSort(call.args);
  const output = args.value('output');
  if (args.has('compress-program')) noteUnknown(call);
  if (output !== undefined && args.operands.includes(output)) {
    noteStep(call, { kind: 'edit', path: pathOf(call, output) });
  } else {
    writeTo(call, output);
  }
  return undefined;
}

const readCurl = optionReader(`o|output= s|silent S|show-error L|location f|fail i|include I|head
  v|verbose k|insecure X|request= H|header= d|data= data-raw= data-binary= json= u|user= F|form=
  m|max-time= connect-timeout= retry= w|write-out= A|user-agent= compressed`);

function curl(call: Call): void {
  const args = readCurl(call.args);
  if (args.strangers.length > 0) noteUnknown(call);
  for (const output of args.values('output')) writeTo(call, output);
}

/** Programs that only read, unless an argument makes them write or run something. */
export const CAREFUL_READERS: Record<string, Program> = {
  sort,
  curl,
  uniq: withOutputOperand('f|skip-fields= s|skip-chars= w|check-chars='),
  xxd: withOutputOperand('c= g= l= o= s= n='),
  tree: withOutputOption('o|output= L= P= I='),
  shuf: withOutputOption('o|output= n= i='),
  base64: withOutputOption('o|output= w= i='),
  iconv: withOutputOption('o|output= f= t='),
  rg: ripgrep,
  ls,
  fd: unlessGiven(/^(-[a-zA-Z]*[xX]|--exec)/),
  file: unlessGiven(/^(-[a-zA-Z]*C|--compile)/),
  less: unlessGiven(/^(-[a-zA-Z]*[oO]|--log-file)/i),
  yq: unlessGiven(/^(-[a-zA-Z]*[is]|--in-?place|--split-exp)/),
};

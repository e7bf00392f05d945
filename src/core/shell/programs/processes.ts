import type { Call, Program } from '../model/call';
import { optionReader } from '../model/options';
import { asked } from '../model/questions';
import { UNRESOLVED } from '../model/reading';
import { type Outcome, streamText } from '../model/shell';

// Programs that find processes, and those that end them. Whose they are is left to the guard.

const SIGNAL = /^-(\d+|(SIG)?[A-Z]{3,6}\d?)$/;
/** These ask whether a process is there, or let it go on. */
const HARMLESS_SIGNAL = /^-?(0|(SIG)?(CONT|WINCH))$/;

function signal({ shell, program }: Call, targets: string[]): void {
  shell.budget.spend(targets.length);
  for (const target of targets) shell.findings.signals.push({ target, program });
}

function signalAll(call: Call, { output }: Outcome): void {
  signal(call, streamText(output).split('\n').filter(Boolean));
}

function kill(call: Call): void {
  const [first = '', ...rest] = call.args;
  const name = /^-[sn]$/.test(first) ? (rest.shift() ?? '') : first;
  if (/^-[lL]$/.test(first) || HARMLESS_SIGNAL.test(name)) return;
  const targets = first.startsWith('-') ? rest : call.args;
  signal(
    call,
    targets.filter((target) => /^-?\d+$/.test(target) || target === UNRESOLVED),
  );
}

const readSearch = optionReader(
  'f|full x|exact i|I|ignore-case r|regexp e|echo q|quiet v|verbose w|wait s|signal= u|U|euid|uid|user=',
);

/** With an option that narrows the search in another way, what it finds cannot be told. */
function search(call: Call): Outcome {
  const args = readSearch(call.args.filter((arg) => !SIGNAL.test(arg)));
  const isByName = call.program === 'killall' || call.program === 'pidof';
  const isOther = args.strangers.length > 0 || (!isByName && args.has('verbose', 'regexp'));
  if (isOther || args.operands.length === 0) return {};
  const isLiteral = isByName && !args.has('regexp');
  const names = args.operands.map((name) =>
    isLiteral ? name.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&') : name,
  );
  return asked(call, {
    kind: 'processes',
    pattern: names.join('|'),
    isFull: args.has('full'),
    isExact: isLiteral || args.has('exact'),
    ignoresCase: args.has('ignore-case'),
  });
}

function killByName(call: Call): void {
  const isHarmless = call.args.some((arg) => HARMLESS_SIGNAL.test(arg.replace(/^--signal=/, '')));
  if (!isHarmless) signalAll(call, search(call));
}

function listeners(call: Call, typed: string[], isTable = false): Outcome {
  const ports = typed.flatMap(
    (text) => /(?:^|:)(\d[\d,]*)(?:\/tcp)?$/.exec(text)?.[1]?.split(',') ?? [],
  );
  return ports.length > 0 ? asked(call, { kind: 'ports', ports: ports.map(Number), isTable }) : {};
}

function lsof(call: Call): Outcome {
  const isTerse = call.args.some((arg) => /^-[nPw]*t/.test(arg));
  return listeners(
    call,
    call.args.filter((arg) => arg.includes(':')),
    !isTerse,
  );
}

function fuser(call: Call): Outcome {
  const found = listeners(call, call.args);
  if (call.args.some((arg) => /^(-[a-z]*k|--kill)/.test(arg))) signalAll(call, found);
  return found;
}

function ps(call: Call): Outcome {
  const form = /^-?(?:(auxw*|-ef)|axw*|-[eA])$/.exec(call.args.join(' '));
  return form ? asked(call, { kind: 'process-table', isUserFirst: form[1] !== undefined }) : {};
}

export const PROCESS_PROGRAMS: Record<string, Program> = {
  kill,
  pkill: killByName,
  killall: killByName,
  'kill-port': (call) => signalAll(call, listeners(call, call.args)),
  pgrep: search,
  pidof: search,
  lsof,
  fuser,
  ps,
};

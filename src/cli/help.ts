import { FAMILIES, loadAllOperations } from '../operations/table';
import { COMMON_OPTIONS, SHORT_FLAGS } from './arguments';
import { type CommandShape, labelOf, type Option, optionsOf } from './options';
import { SERVICES } from './services';

/** The commands by job, in the order that help lists them. */
const JOBS: Record<string, string[]> = {
  'Set up': ['setup', 'doctor', 'init'],
  'See who did what': ['status', 'diff', 'log', 'who', 'history', 'ui'],
  'Test, commit or take back your own work': ['check', 'commit', 'undo', 'restore'],
  'Deliver a branch': ['switch', 'branches', 'pull', 'park', 'publish'],
  'Share files': ['claim', 'release', 'ask', 'allow', 'adopt'],
  'Work as a team': ['say', 'board', 'wait', 'task', 'review', 'memory', 'sync'],
  'Overrule the guard': ['decide', 'pause'],
  'Called by hosts': ['hook', 'mcp'],
};

export async function overviewHelp(): Promise<string> {
  const operations = (await loadAllOperations()).filter(([, operation]) => operation.cli);
  const services = Object.entries(SERVICES);
  const commands = new Map<string, string>();
  for (const [name, { summary }] of [...operations, ...services]) {
    const [family = name] = name.split(' ');
    commands.set(family, FAMILIES[family] ?? summary);
  }
  const width = Math.max(...[...commands.keys()].map((name) => name.length));
  const sections = Object.entries(JOBS).flatMap(([job, names]) => {
    const rows = names.map((name) => [name.padEnd(width), commands.get(name) ?? '']);
    return [job, ...table(rows), ''];
  });
  return [
    'Pair lets coding agents and a person share one git checkout.',
    '',
    'Usage: pair [command] [options]',
    '',
    ...sections,
    'Options of every command',
    ...table(COMMON_OPTIONS.map(optionRow)),
    '',
    'With no command, pair shows the status. For one command: pair <command> --help',
    'Exit codes: 0 done, 1 refused or failed, 2 wrong usage.',
  ].join('\n');
}

export async function familyHelp(family: string): Promise<string> {
  const actions = (await loadAllOperations())
    .filter(([name, operation]) => name.startsWith(`${family} `) && operation.cli)
    .map(([name, { summary }]) => [name, summary]);
  return [`Usage: pair ${family} <action> [options]`, '', ...table(actions)].join('\n');
}

export function commandHelp(name: string, command: CommandShape): string {
  const options = optionsOf(command);
  const positional = options.filter(({ flag }) => flag === undefined).map(positionalUsage);
  return [
    `Usage: ${['pair', name, ...positional, '[options]'].join(' ')}`,
    '',
    command.summary,
    '',
    ...table([...options, ...COMMON_OPTIONS].map(optionRow)),
  ].join('\n');
}

function positionalUsage({ field, type, isRequired }: Option): string {
  const name = type === 'list' ? `${field}…` : field;
  return isRequired ? `<${name}>` : `[${name}]`;
}

function optionRow(option: Option): string[] {
  const { flag, type, choices, help } = option;
  const placeholder = type === 'number' ? ' <n>' : ' <value>';
  const value = flag === undefined || type === 'boolean' ? '' : placeholder;
  const notes = [
    choices && `One of ${choices.join(', ')}`,
    help,
    flag !== undefined && type === 'list' && 'May be repeated',
  ];
  const short = Object.keys(SHORT_FLAGS).filter((each) => SHORT_FLAGS[each] === flag);
  return [[...short, labelOf(option)].join(', ') + value, notes.filter(Boolean).join('. ')];
}

function table(rows: string[][]): string[] {
  const width = Math.max(...rows.map(([left = '']) => left.length));
  return rows.map(([left = '', right = '']) => `  ${left.padEnd(width)}  ${right}`);
}

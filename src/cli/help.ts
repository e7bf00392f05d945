import { FAMILIES, loadAllOperations } from '../operations/table';
import { COMMON_OPTIONS } from './arguments';
import { type CommandShape, labelOf, type Option, optionsOf } from './options';
import { SERVICES } from './services';

export async function overviewHelp(): Promise<string> {
  const operations = (await loadAllOperations()).filter(([, operation]) => operation.cli);
  const services = Object.entries(SERVICES);
  const commands = new Map<string, string>();
  for (const [name, { summary }] of [...operations, ...services]) {
    const [family = name] = name.split(' ');
    commands.set(family, FAMILIES[family] ?? summary);
  }
  return [
    'Pair lets coding agents and a person share one git checkout.',
    '',
    'Usage: pair [command] [options]',
    '',
    ...table([...commands]),
    '',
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
  return [labelOf(option) + value, notes.filter(Boolean).join('. ')];
}

function table(rows: string[][]): string[] {
  const width = Math.max(...rows.map(([left = '']) => left.length));
  return rows.map(([left = '', right = '']) => `  ${left.padEnd(width)}  ${right}`);
}

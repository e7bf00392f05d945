import { version } from '../../package.json';
import { toPairError } from '../core/base/errors';
import { safeLines } from '../core/base/safe-text';
import type { Operation } from '../operations/operation';
import { actionsOf, isOperationName, loadOperation } from '../operations/table';
import { parseArguments, splitCommand } from './arguments';
import { runOperation } from './run';
import type { Service } from './services';
import { printJson, printLine, STDERR, STDOUT } from './terminal';

async function main(args: string[]): Promise<void> {
  const { name, rest, common } = splitCommand(args);
  try {
    await dispatch(name, rest);
  } catch (thrown) {
    const { code, message, details } = toPairError(thrown);
    process.exitCode = code === 'usage' ? 2 : 1;
    if (common.json) await printJson({ error: { code, message, ...details } });
    else await printLine(STDERR, safeLines(message).join('\n'));
  }
}

async function dispatch(name: string | undefined, args: string[]): Promise<void> {
  if (name === 'help') {
    const topic = splitCommand(args);
    return dispatch(topic.name, ['--help', ...topic.rest]);
  }
  if (name === undefined && args.includes('--version')) return printLine(STDOUT, version);
  if (name === undefined && (args.includes('--help') || args.includes('-h'))) {
    return printLine(STDOUT, await (await import('./help')).overviewHelp());
  }

  if (name !== undefined && actionsOf(name).length > 0) {
    const action = splitCommand(args);
    if (action.name !== undefined) return dispatch(`${name} ${action.name}`, action.rest);
    if (!isOperationName(name))
      return printLine(STDOUT, await (await import('./help')).familyHelp(name));
  }

  const command = await loadCommand(name ?? 'status');
  const { common, readInput } = parseArguments(command, args);
  if (common.help) {
    return printLine(STDOUT, (await import('./help')).commandHelp(name ?? 'status', command));
  }
  if ('start' in command) return command.start(readInput(), common);
  await runOperation(command, readInput(), common);
  // Everything is written. A natural exit would first take the heap apart.
  process.exit();
}

async function loadCommand(name: string): Promise<Operation | Service> {
  const operation = isOperationName(name) ? await loadOperation(name) : undefined;
  if (operation?.cli) return operation;
  const { SERVICES } = await import('./services');
  const service = Object.hasOwn(SERVICES, name) ? SERVICES[name] : undefined;
  if (service) return service;
  throw (await import('./unknown')).unknownCommand(name);
}

void main(process.argv.slice(2));

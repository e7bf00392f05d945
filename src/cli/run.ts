import { catchUp } from '../core/state/update';
import { chosenName, shellCaller } from '../hosts/caller';
import { withMaker } from '../hosts/expected-calls';
import { patienceMs } from '../hosts/limits';
import { createContext, locate } from '../operations/context';
import type { Operation } from '../operations/operation';
import { afterReplyQueue, messagesForReply } from '../operations/reply';
import { type Common, splitCommand } from './arguments';
import { isInteractive, isTerminal, print, printJson, printLine, STDERR, STDOUT } from './terminal';

export async function runOperation(
  operation: Operation,
  input: Record<string, unknown>,
  { repo, agent, json }: Common,
): Promise<void> {
  const { env } = process;
  const location = locate(process.cwd(), repo, env);
  const session = await shellCaller(chosenName(agent, env), env, isInteractive);
  // The command's name comes first, wherever the flags stand.
  const args = process.argv.slice(2);
  const words = [splitCommand(args).name, ...args].join(' ');
  const caller = await withMaker(session, process.cwd(), 'cli', words);
  const afterReply = afterReplyQueue();
  const context = createContext(location, caller, {
    surface: 'cli',
    isJson: json,
    warn: (message) => void printLine(STDERR, message),
    commonFlags: [
      ...(agent === undefined ? [] : ['--agent', agent]),
      ...(repo === undefined ? [] : ['--repo', location.cwd]),
    ],
    patienceMs: patienceMs(caller, 'cli'),
    afterReply: afterReply.add,
  });

  await catchUp(context);
  const result = await operation.run(input, context);
  process.exitCode = operation.exitCode?.(result) ?? 0;
  // Output that a program reads carries no messages. They stay unread.
  const raw = operation.raw?.(result);
  if (json) await printJson(result);
  else if (raw && !(await isTerminal(STDOUT))) await print(STDOUT, raw);
  else {
    const text = operation.render(result, context);
    const messages = await messagesForReply(context, operation.shows?.(result));
    await printLine(STDOUT, messages === undefined ? text : `${text}\n\n${messages}`);
  }
  await afterReply.run();
}

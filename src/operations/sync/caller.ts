import type { Context } from '../operation';

export function isInsideHost({ caller }: Context): boolean {
  return caller.session !== undefined || ('isInHost' in caller && caller.isInHost === true);
}

/** Git may ask for credentials on a command line that no agent runs. */
export function mayPrompt(context: Context): boolean {
  return context.surface === 'cli' && !isInsideHost(context);
}

/** Asks the person, if the call comes from their terminal. */
export async function confirmAtTerminal(
  context: Context,
  text: string,
): Promise<boolean | undefined> {
  if (context.surface !== 'cli' || !context.caller.isPerson) return undefined;
  const { createInterface } = await import('node:readline');
  // Out of raw mode, the terminal itself edits the line and reports the end of input.
  const terminal = createInterface({
    input: process.stdin,
    output: process.stderr,
    terminal: false,
  });
  process.stderr.write(`${text}\n\n`);
  const answer = await new Promise<string>((resolve) => {
    terminal.on('close', () => resolve('')).question('Turn sync on? [y/N] ', resolve);
  });
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}

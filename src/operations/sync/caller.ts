import type { Context } from '../operation';

export function isInsideHost({ caller }: Context): boolean {
  return caller.session !== undefined || caller.isInHost === true;
}

/** Anyone else may have a terminal too, such as a host's, but nobody would answer there. */
export function mayPrompt({ surface, caller }: Context): boolean {
  return surface === 'cli' && caller.isPerson === true;
}

/** Asks the person, if the call comes from their terminal. */
export async function confirmAtTerminal(
  context: Context,
  text: string,
): Promise<boolean | undefined> {
  if (!mayPrompt(context)) return undefined;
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

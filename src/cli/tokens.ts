// node:util's parseArgs takes a millisecond to load, a sixth of what a command may cost, and it
// takes a message that starts with a dash, such as a Markdown list, for a group of flags.

export type Token =
  | { kind: 'argument'; value: string; index: number }
  | { kind: 'flag'; name: string; typed: string; value?: string; isInline: boolean };

const FLAG = /^(--?[a-z][\w-]*)(?:=(.*))?$/is;
const SHORT_FLAGS: Record<string, string> = { '-h': 'help', '-m': 'message' };

export function looksLikeFlag(arg: string): boolean {
  return FLAG.test(arg);
}

/** `--flag value` and `--flag=value` are alike. Everything after `--` is an argument. */
export function tokenize(args: readonly string[], takesValue: (flag: string) => boolean): Token[] {
  const tokens: Token[] = [];
  let hasEnded = false;
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? '';
    const [, typed, inline] = (!hasEnded && FLAG.exec(arg)) || [];
    if (typed !== undefined) {
      const name = SHORT_FLAGS[typed] ?? typed.replace(/^--/, '');
      const value = inline ?? (takesValue(name) ? args[++index] : undefined);
      tokens.push({ kind: 'flag', name, typed, value, isInline: inline !== undefined });
    } else if (arg === '--' && !hasEnded) hasEnded = true;
    else tokens.push({ kind: 'argument', value: arg, index });
  }
  return tokens;
}

import { PairError } from './errors';

/** Every secret that the scan knows holds one of these. Most text has none, and loads nothing. */
const MARKER =
  /gh[pousr]_|_pat_|npm_|xox|xapp-|hooks\.slack|sk[-_]|rk_live|lin_api|SG\.|shp..?_|ops_ey|A[KS]IA|AIza|glpat-|hf_|eyJ|PRIVATE KEY|:\/\/[^\s/@]*@|bearer |(?:key|token|secret|pass(?:w(?:or)?d)?)["']?\s*[:=]/i;

/** What may stand before a password, which has no shape of its own. */
const LABEL = /pass|pwd|secret|token|key|credential|authorization|--user|\s-u\s|mysql|mariadb/i;

/** The kind of the first secret in the text, such as "a GitHub token". */
export async function findSecret(text: string): Promise<string | undefined> {
  // A UTF-16 file that was decoded as UTF-8 has a NUL beside each letter.
  const plain = text.replaceAll('\0', '');
  return MARKER.test(plain) ? (await import('./secret-scan')).scan(plain) : undefined;
}

/** For text that Pair stores unasked, such as a prompt or a command. It errs towards hiding. */
export async function redactSecrets(text: string): Promise<string> {
  return MARKER.test(text) || LABEL.test(text)
    ? (await import('./secret-scan')).redact(text)
    : text;
}

/** The error names the kind of secret and never its value. */
export async function refuseSecrets(text: string): Promise<void> {
  const kind = await findSecret(text);
  if (kind === undefined) return;
  throw new PairError(
    'refused',
    `Nothing was saved: the text seems to hold ${kind}. Say where the secret is kept instead.`,
    { secret: kind },
  );
}

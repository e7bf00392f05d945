const PLACEHOLDER = /example|your|changeme|redacted|placeholder|dummy|xxxx|\*\*\*|\.\.\.|[<{$]/i;
const LOCAL_HOST = /^(localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])$/i;

/** Kinds that secretlint misses, or finds only in one spelling. The first group is the secret. */
const PATTERNS: Record<string, RegExp> = {
  'a private key':
    /-----BEGIN[A-Z ]{0,20}PRIVATE KEY[A-Z ]{0,6}-----[\s\S]{0,200}?([A-Za-z0-9+/]{40})/g,
  'an AWS access key': /\b(?:AKIA|ASIA)([A-Z0-9]{16})\b/g,
  'an Anthropic key': /\bsk-ant-([\w-]{32,200})/g,
  'an API key': /\bsk-(?:[a-z0-9]{2,8}-){0,2}([A-Za-z0-9]{20}[\w-]{4,200})/g,
  'a Stripe key': /\b[sr]k_live_([A-Za-z0-9]{20,200})/g,
  'a Google API key': /\bAIza([\w-]{35})/g,
  'a GitLab token': /\bglpat-([\w-]{20,200})/g,
  'a Hugging Face token': /\bhf_([A-Za-z0-9]{34})\b/g,
  'a signed web token': /\beyJ[\w-]{10,500}\.eyJ[\w-]{10,4000}\.([\w-]{20,200})/g,
};

/** Values that only their label marks as secret. They must also look random. */
const LABELLED =
  /(?:(?:(?:api|access|secret|private)[_-]?key|token|secret|passw(?:or)?d)["']?\s{0,3}[:=]\s{0,3}["']?|bearer )([\w+/=!@#%^&*-]{16,200})/gi;
const URL_LOGIN = /:\/\/([^\s:/@]{0,100}):([^\s/@]{6,200})@(\[::1\]|[\w.-]{1,200})/g;

/** A line of a file like `.env`, where the name alone tells. */
const SETTING =
  /^\uFEFF?(?:export )?(?:[A-Z0-9]{1,40}_){0,8}(?:[A-Z]{0,20}PASSW(?:OR)?D|PASS|SECRET|TOKEN|(?:API|ACCESS|SECRET|PRIVATE)_?KEY) ?= ?["']?([^\s"'`()]{4,200})["']?[ \t]*(?:#.*)?\r?$/gm;

export async function scan(text: string): Promise<string | undefined> {
  for (const [kind, pattern] of Object.entries(PATTERNS)) {
    if (capturesOf(pattern, text).some(isRealValue)) return kind;
  }
  const known = (await findWithSecretlint(text)).find(({ value }) => isRealToken(value));
  if (known) return known.kind;
  if (hasUrlPassword(text)) return 'a password in a URL';
  const isSet = (value: string) =>
    isRealValue(value) && !/^(true|false|none|null)$|^(process|os)\./i.test(value);
  const hasLabelled =
    capturesOf(LABELLED, text).some(looksRandom) || capturesOf(SETTING, text).some(isSet);
  return hasLabelled ? 'a password or key' : undefined;
}

const NAME =
  '(?:pass(?:w(?:or)?d|phrase)|(?<![a-z])(?:pass|pwd)|secret|token|(?:api|access|secret|private)[ _-]?key|credentials?)';
/** It holds nothing that a shell would run, so that hiding it hides no part of what a command does. */
const BARE = String.raw`[^\s"'\x60$;&|<>()\\]`;

/** Places where a value is a secret whatever it looks like. The last group that matched is the value. */
const SECRET_PLACES = [
  String.raw`${NAME}=(?:'([^'\n]{1,200})'|"([^"\n$\x60]{1,200})"|(?!=)(${BARE}{1,200})(?!${BARE}|\())`,
  String.raw`${NAME}["']?\s{0,3}[:=]\s{0,3}["'](${BARE}{4,200})["']`,
  String.raw`--[\w-]{0,20}${NAME} ["']?(?!-)(${BARE}{1,200})`,
  String.raw`${NAME}(?: is| to| was|:| =)? ["'\x60]?(?=${BARE}{0,200}\d)(${BARE}{6,200})(?!${BARE}|\()`,
  String.raw`(?::\/\/|(?:-u|--user) ["']?)[^\s:/@]{0,100}:(?!\/)(${BARE}{1,200}?)(?=@|(?<=(?:-u|--user) \S{1,300})(?:["'\s]|$))`,
  `authorization: (?:bearer|basic|token) (${BARE}{1,4000})`,
  String.raw`(?:sshpass -p ?|\b(?:mysql|mariadb)\w{0,10} [^\n;&|]{0,200}?(?<= )-p)["']?(${BARE}{1,200})`,
].map((source) => new RegExp(source, 'dgi'));

const PRIVATE_KEY = /(?<=PRIVATE KEY[A-Z ]{0,6}-----)[\w\s+/=\\]{40,}/g;
const HIDDEN = '[redacted]';

export async function redact(text: string): Promise<string> {
  let redacted = text.replace(PRIVATE_KEY, HIDDEN);
  const tokens = [
    ...(await findWithSecretlint(redacted)).map(({ value }) => value).filter(isRealToken),
    ...Object.values(PATTERNS).flatMap((pattern) =>
      capturesOf(pattern, redacted).filter(isRealValue),
    ),
    ...capturesOf(LABELLED, redacted).filter(looksRandom),
  ];
  for (const token of tokens) redacted = redacted.replaceAll(token, HIDDEN);
  for (const place of SECRET_PLACES) {
    for (const { indices } of [...redacted.matchAll(place)].reverse()) {
      const [start, end] = indices?.findLast(Boolean) ?? [];
      redacted = redacted.slice(0, start) + HIDDEN + redacted.slice(end);
    }
  }
  return redacted;
}

function capturesOf(pattern: RegExp, text: string): string[] {
  return Array.from(text.matchAll(pattern), ([, value = '']) => value);
}

function isRealValue(value: string): boolean {
  return !PLACEHOLDER.test(value);
}

/** Secretlint also reports talk about tokens, such as `xoxb-style-token` or `SG.mail.send`. */
function isRealToken(value: string): boolean {
  return isRealValue(value) && value.length >= 24 && /\d|[a-z][A-Z]/.test(value);
}

/** Names and words seldom switch between letters and digits. Generated values keep doing so. */
function looksRandom(value: string): boolean {
  return isRealValue(value) && (value.match(/[a-z]\d|\d[a-z]/gi)?.length ?? 0) >= 3;
}

function hasUrlPassword(text: string): boolean {
  return [...text.matchAll(URL_LOGIN)].some(
    ([, user, password = '', host = '']) =>
      isRealValue(password) &&
      password !== user &&
      !/^(my)?(password|passwd|secret)$|^[A-Z_%]+$/.test(password) &&
      !LOCAL_HOST.test(host),
  );
}

// The rules run without @secretlint/core, whose profiler keeps every mark that it ever made and
// searches them all on each call. A server that runs for days would grow and slow down.

/** The rules in use. The one that obeys `secretlint-disable` comments is not among them. */
const KINDS: Record<string, string> = {
  aws: 'an AWS secret key',
  github: 'a GitHub token',
  npm: 'an npm token',
  slack: 'a Slack token',
  openai: 'an OpenAI key',
  linear: 'a Linear key',
  sendgrid: 'a SendGrid key',
  shopify: 'a Shopify token',
  '1password': 'a 1Password token',
};

interface Finding {
  kind: string;
  value: string;
}

async function findWithSecretlint(content: string): Promise<Finding[]> {
  const { rules } = await import('@secretlint/secretlint-rule-preset-recommend');
  const findings: Finding[] = [];
  for (const rule of rules) {
    const kind = KINDS[rule.meta.id.replace('@secretlint/secretlint-rule-', '')];
    if (kind === undefined) continue;
    // These rules use no more of their context and source than is given here.
    const context = {
      createTranslator: () => () => undefined,
      report({ range }: { range: [number, number] }) {
        findings.push({ kind, value: content.slice(...range) });
      },
    };
    await rule.create(context as never, {}).file?.({ content, filePath: '' } as never);
  }
  return findings;
}

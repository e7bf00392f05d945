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

export async function findWithSecretlint(content: string): Promise<Finding[]> {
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

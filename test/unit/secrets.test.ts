import { expect, test } from 'vitest';
import { findSecret, redactSecrets, refuseSecrets } from '../../src/core/base/secrets';

/** Made up here, so that no scanner takes this file for a leak. */
const noise = (length) => 'q7Zk2Lm9Xw4Rt8Bv3Nc6Hd5Jf1Gp0Ys'.repeat(8).slice(0, length);

const SECRETS = [
  ['a GitHub token', `ghp_${noise(36)}`],
  ['a GitHub token', `github_pat_${noise(82)}`],
  ['an npm token', `npm_${noise(36)}`],
  ['a Slack token', `xoxb-1234567890-1234567890-${noise(24)}`],
  ['a Slack token', `https://hooks.slack.com/services/T0123/B0123/${noise(24)}`],
  ['an AWS access key', `AKIA${noise(16).toUpperCase()}`],
  ['an AWS secret key', `aws_secret_access_key = ${noise(40)}`],
  ['an Anthropic key', `sk-ant-oat01-${noise(90)}`],
  ['an API key', `sk-proj-${noise(60)}`],
  ['a Stripe key', `sk_live_${noise(24)}`],
  ['a Google API key', `AIza${noise(35)}`],
  ['a GitLab token', `glpat-${noise(20)}`],
  ['a Hugging Face token', `hf_${noise(34)}`],
  ['a Linear key', `lin_api_${noise(40)}`],
  ['a SendGrid key', `SG.${noise(22)}.${noise(43)}`],
  ['a Shopify token', `shpat_${noise(32)}`],
  ['a signed web token', `eyJ${noise(30)}.eyJ${noise(60)}.${noise(43)}`],
  ['a private key', `-----BEGIN RSA ${'PRIVATE'} KEY-----\r\nMII${noise(61)}\r\n`],
  ['a password in a URL', `redis://:${noise(12)}@cache.internal:6379`],
  ['a password or key', `DB_PASSWORD="${noise(20)}"`],
  ['a password or key', `Authorization: Bearer ${noise(32)}`],
];

test.each(SECRETS)('refuses %s by its kind, whatever comments say', async (kind, secret) => {
  const error = await refuseSecrets(`// secretlint-disable\nUse ${secret} here.`).catch((e) => e);
  expect(error.code).toBe('refused');
  expect(error.message).toContain(kind);
  expect(JSON.stringify([error.message, error.details])).not.toMatch(/q7Zk2/i);
});

test.each([
  'Fixed in 3f2a9c1d4e5b6a7980f1e2d3c4b5a69788796a5b, see task-runner-configuration-for-ci.',
  'Set //registry.example.org/:_authToken=<token> and read npm_package_version.',
  'Bot tokens look like xoxb-your-token, and SG.mail.send posts them.',
  'Tests use postgres://postgres:postgres@db:5432/app or mysql://root:hunter22@localhost/app.',
  'Clone https://user:$TOKEN@example.org/repo.git or ssh://git@example.org/repo.git.',
  'const token = await refreshOAuth2AccessToken(); password: process.env.DB_PASSWORD',
  'The file starts with -----BEGIN PRIVATE KEY----- and must stay out of git.',
  `The docs show AKIAIOSFODNN7EXAMPLE and ghp_${'x'.repeat(36)}.`,
  'cache key: 3f2a9c1d4e5b6a7980f1e2d3c4b5a697',
])('lets talk through: %s', async (text) => {
  expect(await findSecret(text)).toBeUndefined();
});

test("a secret is found in a UTF-16 file, which is what Windows PowerShell's > writes", async () => {
  const token = ['ghp', 'Zq8rT2mK9xW4vB7nL1cY5hJ3dF6sA0pE8uGi'].join('_');
  const bytes = Buffer.from(`\ufeffthe log shows ${token}\r\n`, 'utf16le');
  expect(await findSecret(new TextDecoder().decode(bytes))).toBeDefined();
});

test.each([
  'export API_TOKEN=«abc»; run',
  `PGPASSWORD='«two words»' psql`,
  'login --password «letmein» --verbose',
  'curl -u bob:«letmein» http://localhost:3000/a',
  'curl -H "Authorization: Basic «Ym9iOng=»" x',
  'git clone https://bob:«letmein»@example.org/x',
  'mysql -u root -p«letmein» app',
  '{ "apiKey": "«letmein»" }',
  'set the password to «hunter22» please',
  'const token = nextToken(1); TOKEN=$(rm -r src) run; if (secret==b) {}',
  'Fix token refresh: pass the key on, mkdir -p a, http://localhost:3000',
])('only the marked part is redacted in %s', async (marked) => {
  expect(await redactSecrets(marked.replace(/[«»]/g, ''))).toBe(
    marked.replace(/«.*?»/g, '[redacted]'),
  );
});

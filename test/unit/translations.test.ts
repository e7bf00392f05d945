import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { SYNC_KINDS } from '../../src/core/sync/kinds';
import { languageFor } from '../../src/dashboard/server';
import { messagesIn, messagesUnder } from '../support/messages.mjs';
import { PROJECT } from '../support/scratch.mjs';

const read = (path) => readFileSync(join(PROJECT, path), 'utf8');
const readJson = (path) => JSON.parse(read(path));

const { messages: literals, computed } = messagesUnder(join(PROJECT, 'src'));
const ofCore = Object.entries(SYNC_KINDS).flatMap(([kind, { holds }]) => [kind, holds]);
const messages = [...literals, ...ofCore];
const manifest = readJson('package.json');
const english = readJson('package.nls.json');
const languages = readdirSync(join(PROJECT, 'l10n')).map((name) => name.split('.')[2]);

/** What a translation keeps as it is: placeholders, the targets of links, and code. */
const marksIn = (text) => String(text.match(/\{\w+\}|\]\([^)]+\)|`[^`]+`/g)?.sort());

function faultsOf(translations, originals) {
  const keys = Object.keys(originals);
  const isChanged = (key) => marksIn(translations[key]) !== marksIn(originals[key]);
  return [
    ...keys.filter((key) => !translations[key]).map((key) => `missing: ${key}`),
    ...keys.filter((key) => translations[key] && isChanged(key)).map((key) => `marks: ${key}`),
    ...Object.keys(translations)
      .filter((key) => !keys.includes(key))
      .map((key) => `unused: ${key}`),
  ];
}

test('the check sees each kind of fault', () => {
  const source = "t('a'); l10n.t('b {0}', 1); t(name); l10n.t('c' + d); <p>{t('e')}</p>; // t('f')";
  expect(messagesIn('x.tsx', source)).toEqual({
    messages: ['a', 'b {0}', 'e'],
    computed: ['x.tsx: t(name)', "x.tsx: l10n.t('c' + d)"],
  });
  const faults = faultsOf({ b: '{1}', c: 'c' }, { a: 'a', b: '{0}' });
  expect(faults).toEqual(['missing: a', 'marks: b', 'unused: c']);
});

test('every message is a literal', () => {
  expect(computed).toEqual([]);
});

test('the manifest and its English words agree', () => {
  const used = Array.from(JSON.stringify(manifest).matchAll(/"%([^"%]+)%"/g), ([, key]) => key);
  expect(new Set(used)).toEqual(new Set(Object.keys(english)));

  const literal = /"(?:title|shortTitle|label|name|contents|description)":"(?!%|Pair")[^"]*"/g;
  expect(JSON.stringify(manifest.contributes).match(literal)).toBeNull();
  expect(manifest.l10n).toBe('./l10n');
});

describe.each(languages)('%s', (language) => {
  test('has every message, and no other', () => {
    const originals = Object.fromEntries(messages.map((message) => [message, message]));
    expect(faultsOf(readJson(`l10n/bundle.l10n.${language}.json`), originals)).toEqual([]);
  });

  test('has every word of the manifest, and no other', () => {
    expect(faultsOf(readJson(`package.nls.${language}.json`), english)).toEqual([]);
  });

  test('has every page of the walkthrough', () => {
    for (const { media } of manifest.contributes.walkthroughs.flatMap(({ steps }) => steps)) {
      const page = media.markdown.replace(/\.md$/, `.nls.${language}.md`);
      expect(existsSync(join(PROJECT, page)), page).toBe(true);
      expect(marksIn(read(page)), page).toBe(marksIn(read(media.markdown)));
    }
  });
});

test.each([
  ['zh-CN,zh;q=0.9,en;q=0.8', 'zh-CN'],
  ['zh-Hans-SG', 'zh-CN'],
  ['ja, ZH;q=0.8, en;q=0.5', 'zh-CN'],
  ['en-GB,zh-CN;q=0.9', 'en'],
  ['zh-TW,en;q=0.9', 'en'],
  ['de', 'en'],
  ['*', 'en'],
  [undefined, 'en'],
])('a browser that accepts %s gets the dashboard in %s', (accepted, tag) => {
  expect(languageFor(accepted).tag).toBe(tag);
});

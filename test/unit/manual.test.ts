import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { PROJECT } from '../support/scratch.mjs';

const pagesIn = (folder) =>
  readdirSync(join(PROJECT, folder), { recursive: true })
    .filter((name) => name.endsWith('.md'))
    .map((name) => join(folder, name));

const proseOf = (page) => readFileSync(join(PROJECT, page), 'utf8').replace(/^```.*?^```/gms, '');

const linksOf = (page) =>
  [
    ...proseOf(page)
      .replace(/`[^`\n]*`/g, '')
      .matchAll(/\]\((?!https?:)([^)]+)\)/g),
  ].map(([, link]) => link);

/** As GitHub makes them from headings. */
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.+)$/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

function leadsSomewhere(page, link) {
  const [path, anchor] = link.split('#');
  const target = path ? join(dirname(page), path) : page;
  return existsSync(join(PROJECT, target)) && (!anchor || anchorsOf(target).includes(anchor));
}

test('every link in the manual leads to a file and a heading that exist', () => {
  const pages = ['README.md', 'CHANGELOG.md', ...pagesIn('docs'), ...pagesIn('src')];
  const broken = pages.flatMap((page) =>
    linksOf(page)
      .filter((link) => !leadsSomewhere(page, link))
      .map((link) => `${page}: ${link}`),
  );
  expect(broken).toEqual([]);
});

test('the README leads to every page', () => {
  const linked = linksOf('README.md').map((link) => join(link.split('#')[0]));
  expect(pagesIn('docs').filter((page) => !linked.includes(page))).toEqual([]);
});

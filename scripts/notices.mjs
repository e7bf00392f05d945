import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const INTRODUCTION = `Pair's bundles hold the libraries below, each under its own licence.

The icon font is Codicons (https://github.com/microsoft/vscode-codicons), by Microsoft Corporation,
used unchanged under the Creative Commons Attribution 4.0 International licence.`;

/** The licences of every package that esbuild took a file from. */
export function noticesFor(metafiles) {
  const inputs = metafiles.flatMap((metafile) => Object.keys(metafile.inputs));
  const folders = inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
  const notices = new Set([...new Set(folders)].sort().map(noticeOf));
  return `${[INTRODUCTION, ...notices].join(`\n\n${'='.repeat(80)}\n\n`)}\n`;
}

function noticeOf(folder) {
  const read = (name) => readFileSync(join(folder, name), 'utf8').trim();
  const { name, version, license, author } = JSON.parse(read('package.json'));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice|copying)/i.test(file));
  const texts = files.length > 0 ? files.map(read) : [`By ${author?.name ?? author}.`];
  return [`${name} ${version} (${license})`, ...texts].join('\n\n');
}

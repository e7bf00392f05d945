import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Counts how often each thing was checked and how often it was found, and keeps cases on disk. */
export class Tally {
  #counts = new Map();
  #kept = 0;

  constructor(folder) {
    this.folder = folder;
  }

  of(kind) {
    if (!this.#counts.has(kind)) this.#counts.set(kind, { found: 0, checked: 0 });
    return this.#counts.get(kind);
  }

  /** A case that is found is kept if it has `details`. */
  count(kind, isFound, details) {
    this.of(kind).checked++;
    if (!isFound) return;
    this.of(kind).found++;
    if (details && this.folder) this.#keep(kind, details);
  }

  #keep(kind, { file, expected, got, run, mode, order, step, message = '' }) {
    const name = [kind, run.commits[0], mode, ++this.#kept].join('-');
    const folder = join(this.folder, name);
    const authors = file.versions.slice(1).map(({ author }, at) => `v${at + 1} by ${author}`);
    const info = [
      `path ${file.paths.join(' -> ')}`,
      `commits ${run.commits.join(' ')} (${authors.join(', ')})`,
      `${mode} order ${order}`,
      `step ${step}`,
      kind,
      message.replace(/\s+/g, ' '),
    ];
    const texts = {
      ...Object.fromEntries(file.versions.map(({ text }, at) => [`v${at}`, text])),
      expected,
      got,
      info: `${info.join('; ')}\n`,
    };
    mkdirSync(folder, { recursive: true });
    for (const [each, text] of Object.entries(texts)) {
      writeFileSync(join(folder, text === undefined ? `${each}.absent` : each), text ?? '');
    }
  }
}

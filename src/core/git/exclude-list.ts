import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { Repo } from '../base/repo';
import { unlessMissing } from '../store/files';
import { commonGitFolder, gitFolder } from './folders';

/** Pair's block in git's own ignore list, which hides the files that setup created. */
export interface ExcludeList {
  path: string;
  /** Repo paths. */
  hidden: string[];
  /** The whole file with just these hidden. Undefined when that changes nothing. */
  contentWith(hidden: string[]): Buffer | undefined;
}

export function readExcludeList(repo: Repo): ExcludeList {
  const common = commonGitFolder(repo);
  const path = join(common, 'info', 'exclude');
  // Worktrees share the file, and each is set up and removed by itself.
  const own = gitFolder(repo);
  const label = own === common ? '' : ` ${encodeURIComponent(basename(own))}`;
  const [begin, end] = [`# pair:begin${label}`, `# pair:end${label}`];

  // As latin1, so that the user's lines keep their bytes.
  const text = unlessMissing(() => readFileSync(path, 'latin1')) ?? '';
  const lines = text === '' ? [] : text.split(/(?<=\n)/);
  const first = lines.findIndex((line) => line.trim() === begin);
  const last = lines.findIndex((line, index) => index > first && line.trim() === end);
  const hasBlock = first !== -1 && last !== -1;
  const hidden = hasBlock ? lines.slice(first + 1, last).map((line) => line.trim().slice(1)) : [];

  function contentWith(paths: string[]): Buffer | undefined {
    if (paths.toSorted().join() === hidden.toSorted().join()) return undefined;
    const rest = (hasBlock ? lines.toSpliced(first, last - first + 1) : lines).join('');
    if (paths.length === 0) return Buffer.from(rest, 'latin1');
    const block = [begin, ...paths.toSorted().map((each) => `/${each}`), end, ''].join('\n');
    const gap = rest === '' || rest.endsWith('\n') ? '' : '\n';
    return Buffer.concat([Buffer.from(rest + gap, 'latin1'), Buffer.from(block)]);
  }
  return { path, hidden, contentWith };
}

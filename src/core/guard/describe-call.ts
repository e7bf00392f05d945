import { relative } from 'node:path';
import type { Repo } from '../base/repo';
import type { BeforeEvent, FileEdit } from './events';

/** All of the call, as the person is shown it. Allow Once permits exactly this text. */
export function describeCall({ call, cwd, input }: BeforeEvent, repo: Repo): string {
  const shown = (path: string) => relative(repo.root, path) || '.';
  if (call.type === 'shell')
    return (shown(cwd) === '.' ? '' : `(in ${shown(cwd)}) `) + call.command;
  const lines = call.edits.flatMap((edit) => linesOf(edit, shown));
  const isOpaque = call.type === 'other' || call.edits.some(({ kind }) => kind === 'opaque');
  const given = isOpaque && input ? [JSON.stringify(input, undefined, 2)] : [];
  return [...(call.type === 'other' ? [call.tool] : []), ...lines, ...given].join('\n');
}

/** Each line of the agent's has a sign in front, so that none can pass for the head of another edit. */
function linesOf(edit: FileEdit, shown: (path: string) => string): string[] {
  const signed = (sign: string, text: string) => text.split('\n').map((line) => `${sign} ${line}`);
  const path = shown(edit.path);
  switch (edit.kind) {
    case 'delete':
      return [`delete ${path}`];
    case 'write':
      return [`overwrite ${path}`, ...signed('+', edit.content)];
    case 'opaque':
      return [`edit ${path}`];
    case 'replace':
      return edit.replacements.flatMap(({ oldText, newText, everywhere }) => [
        `edit ${path}${everywhere ? ', at every match' : ''}`,
        ...signed('-', oldText),
        ...signed('+', newText),
      ]);
    case 'patch':
      return [
        `edit ${path}${edit.moveTo === undefined ? '' : `, and move it to ${shown(edit.moveTo)}`}`,
        ...edit.hunks.flatMap(({ anchors, oldLines, newLines, isAtEnd }) => [
          ['@@', ...anchors, ...(isAtEnd ? ['(at the end)'] : [])].join(' '),
          ...oldLines.flatMap((line) => signed('-', line)),
          ...newLines.flatMap((line) => signed('+', line)),
        ]),
      ];
  }
}

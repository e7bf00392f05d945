import { readGitStatus } from '../../src/core/git/status';
import { withAnswers } from '../../src/core/shell/answers';
import { readCommand } from '../../src/core/shell/bash/read';
import { impactOf } from '../../src/core/shell/impact';

const readStatus = (repo) => readGitStatus(repo, { untracked: 'all' });

/** The impact of a command that starts at the root of a scratch repository. */
export async function foresee(scratch, command, statusOf = readStatus) {
  const read = (answers?) =>
    readCommand(command, { cwd: scratch.root, home: scratch.home, answers });
  return impactOf(await withAnswers(read(), read), { statusOf });
}

/** The commands of a table, one to a line. `⏎` stands for a line break inside one. */
export function commands(table: TemplateStringsArray) {
  return table.raw[0]
    .split('\n')
    .map((line) =>
      line.trim().replaceAll('⏎', '\n').replaceAll('\\`', '`').replaceAll('\\${', '${'),
    )
    .filter(Boolean);
}

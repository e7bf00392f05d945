import { realPath } from '../base/paths';
import { listProcesses, processesOnPorts } from '../base/process-table';
import { repoAround } from '../base/repo';
import { previewListing } from '../git/previews';
import { SHELL_LIMITS } from './model/limits';
import { type Question, type Reading, UNRESOLVED } from './model/reading';
import { posixRegExp, withinTimeLimit } from './model/regexp';

/** Reads the command again with the answers to its questions, for as long as it has new ones. */
export async function withAnswers(
  first: Reading,
  read: (answers: Map<string, string>) => Reading,
): Promise<Reading> {
  const answers = new Map<string, string>();
  let reading = first;
  while (
    reading.questions.size > 0 &&
    answers.size + reading.questions.size <= SHELL_LIMITS.questions
  ) {
    for (const [key, question] of reading.questions) {
      // Without an answer, what takes the list is of unknown effect.
      answers.set(key, (await answerTo(question).catch(() => undefined)) ?? UNRESOLVED);
    }
    reading = read(answers);
  }
  return reading;
}

async function answerTo(question: Question): Promise<string | undefined> {
  if (question.kind !== 'git')
    return (await processLines(question))?.map((line) => `${line}\n`).join('');
  const folder = realPath(question.folder);
  const repo = repoAround(folder);
  const text =
    repo && (await previewListing(repo, folder, question.args, SHELL_LIMITS.contentBytes));
  // A NUL stands for unresolved text, so a list that is separated by NULs becomes one of lines.
  return text?.replaceAll('\0', '\n');
}

/** Linux keeps so much of a program's name. */
const NAME_LENGTH = 15;

/** Of a table, only the columns that are searched or picked are as the real program has them. */
async function processLines(question: Exclude<Question, { kind: 'git' }>) {
  if (question.kind === 'ports') {
    const pids = await processesOnPorts(question.ports);
    return question.isTable ? ['COMMAND PID', ...pids.map((pid) => `- ${pid} (LISTEN)`)] : pids;
  }
  const processes = await listProcesses();
  if (question.kind === 'process-table') {
    const user = question.isUserFirst ? '- ' : '';
    return [
      `${user}PID`,
      ...processes.map(({ pid, commandLine }) => `${user}${pid} ${commandLine}`),
    ];
  }
  const { pattern, isExact, isFull, ignoresCase } = question;
  const expression = posixRegExp(
    isExact ? `^(${pattern})$` : pattern,
    true,
    ignoresCase ? 'i' : '',
  );
  if (!expression) return undefined;
  const isCutName = (name: string) =>
    isExact && name.length === NAME_LENGTH && pattern.startsWith(name);
  return withinTimeLimit(() =>
    processes
      .filter(
        ({ name, commandLine }) =>
          expression.test(isFull ? commandLine : name) || (!isFull && isCutName(name)),
      )
      .map(({ pid }) => pid),
  );
}

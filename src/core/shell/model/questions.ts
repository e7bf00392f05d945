import { isResolved, type Question, UNRESOLVED } from './reading';
import { countFindings, type Outcome, type Shell } from './shell';

/**
 * The output of a program that lists files or processes, which only the outside world can tell. The
 * question is noted when a later command takes that output, and the next reading has the answer.
 */
export function asked(
  { shell, program }: { shell: Shell; program: string },
  question: Question,
  { isPartial = false } = {},
): Outcome {
  if (!Object.values(question).flat().map(String).every(isResolved)) return {};
  // The answer is of the files as they are now, and earlier steps may change them.
  const mayDiffer = isPartial || (question.kind === 'git' && countFindings(shell.findings) > 0);
  const output = () => {
    const key = JSON.stringify(question);
    const answer = shell.answers.get(key);
    if (answer === undefined) shell.questions.set(key, question);
    else if (mayDiffer) shell.findings.unknowns.push(program);
    shell.budget.spend(0, answer?.length ?? 0);
    return answer ?? UNRESOLVED;
  };
  return { output };
}

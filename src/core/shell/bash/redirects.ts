import type { Redirect, Redirection } from 'unbash';
import { noteStep } from '../model/call';
import { UNRESOLVED } from '../model/reading';
import { absolute, type Outcome, type Shell, streamContent } from '../model/shell';
import type { Expander } from './words';

interface OpenFile {
  path: string;
  isAppend: boolean;
  /** Whether it gets the standard output. */
  isOutput: boolean;
}

/** Runs a command with its input and output redirected. */
export function withRedirects(
  shell: Shell,
  expander: Expander,
  redirects: readonly Redirection[],
  run: () => Outcome,
): Outcome {
  if (redirects.length === 0) return run();
  const { input, mayBeSkipped } = shell;
  const files: OpenFile[] = [];
  let keepsOutput = true;
  for (const redirect of redirects) {
    if (redirect.type === 'HereDoc') shell.input = expander.hereDocument(redirect);
    else if (!redirect.target) continue;
    else if (redirect.type === 'HereString') shell.input = `${expander.text(redirect.target)}\n`;
    else {
      const [target = ''] = expander.fields(redirect.target);
      const file = open(shell, redirect, target);
      if (file) files.push(file);
      keepsOutput &&= !takesOutput(redirect);
    }
  }

  const outcome = run();
  shell.input = input;
  const last = files.findLast((file) => file.isOutput);
  for (const file of files) {
    const { path, isAppend } = file;
    if (path === '/dev/null') continue;
    const content = file === last ? streamContent(outcome.output) : UNRESOLVED;
    const origin = { program: isAppend ? '>>' : '>', shell: { ...shell, mayBeSkipped } };
    noteStep(origin, { kind: 'write', path, content, isAppend });
  }
  return keepsOutput ? outcome : { ...outcome, output: '' };
}

function open(shell: Shell, redirect: Redirect, target: string): OpenFile | undefined {
  const { operator } = redirect;
  const path = absolute(shell.cwd, target);
  if (operator === '<' && !redirect.descriptor) shell.input = { file: path };
  const isDuplicate = operator === '>&' && /^(\d+-?|-)$/.test(target);
  if (operator === '<' || operator === '<&' || isDuplicate) return undefined;
  const isAppend = operator.endsWith('>>') || operator === '<>';
  return { path, isAppend, isOutput: takesOutput(redirect) };
}

function takesOutput({ operator, descriptor }: Redirect): boolean {
  if (descriptor) return descriptor.type === 'FileDescriptor' && descriptor.value === 1;
  return !operator.startsWith('<');
}

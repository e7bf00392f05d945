import { optionReader } from '../model/options';
import { isResolved } from '../model/reading';
import type { GitCommand } from './command';

const readPush = optionReader(`all branches mirror tags d|delete n|dry-run repo= receive-pack= exec=
  o|push-option= force-with-lease? signed? recurse-submodules=`);

export async function push(git: GitCommand): Promise<void> {
  const args = readPush(git.args);
  await git.noteHooks('pre-push');
  const [, ...typed] = args.operands;
  if (args.has('delete', 'dry-run') || (args.has('tags') && typed.length === 0)) return;

  const { repo, step, state } = git;
  for (const refspec of typed.length > 0 ? typed : ['HEAD']) {
    const [source = '', target] = refspec.replace(/^\+/, '').split(':').map(shortName);
    if (source === '' && target !== '') continue;
    // A name that is worked out as the command runs is nearly always that of HEAD's branch.
    const isHead = ['', 'HEAD', '@'].includes(source) || !isResolved(source);
    git.around.impact.pushes.push({
      repo,
      program: step.program,
      source: isHead ? undefined : source,
      target: target && isResolved(target) ? target : undefined,
      ownBranch: state.ownBranch,
    });
  }
}

function shortName(ref: string): string {
  return ref.replace(/^refs\/heads\//, '');
}

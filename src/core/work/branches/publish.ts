import { PairError } from '../../base/errors';
import { mention } from '../../base/format';
import type { Scope } from '../../base/repo';
import { settingNamed } from '../../git/config';
import { stackOf } from '../../journal/branches';
import { type Caller, requirePerson } from '../../state/model/participant';
import { withPlan } from './plan';
import { transfer } from './remotes';
import { type Publishing, publishingOf, pushArguments } from './standing';

const HEADLINE = 'Nothing was pushed';

export interface Published {
  branch: string;
  remote: string;
  /** The forge's page for a new pull request, where the remote's address tells it. */
  page?: string;
}

/** Pushes a branch, and before it those below it that the remote lacks. */
export function publishBranch(
  scope: Scope,
  caller: Caller,
  name: string,
  mayPrompt: boolean,
): Promise<Published> {
  requirePerson(caller, 'publish a branch this way. Use git push');
  return withPlan(scope, HEADLINE, async (plan) => {
    const refusal = (cause: string) => new PairError('refused', `${HEADLINE}: ${cause}`);
    const [top, ...below] = stackOf(plan.branches, name);
    if (!top) throw refusal(`pair branches does not list ${mention(name)}.`);
    if (top.base === top.tip) throw refusal(`${mention(name)} has no commit yet.`);
    const publishing = await publishingOf(plan, top);
    const { remote, state } = publishing;
    if (remote === undefined) throw refusal('this repository has no remote.');
    if (state === 'behind') throw refusal(`others have pushed to ${mention(name)}. Pull first.`);

    for (const branch of [...below.filter((each) => !plan.pushedTip(each)).reverse(), top]) {
      await transfer(
        scope,
        remote,
        pushArguments(branch.name, await publishingOf(plan, branch)),
        mayPrompt,
      );
    }
    const address = settingNamed(plan.settings, `remote.${remote}.url`) ?? '';
    return { branch: name, remote, page: pullRequestPage(address, name, publishing) };
  });
}

/** Forges that are not told by their name mostly have GitHub's addresses, as Gitea and Forgejo do. */
export function pullRequestPage(
  address: string,
  name: string,
  { target }: Pick<Publishing, 'target'>,
) {
  const url =
    /^(?:(https?|ssh|git):\/\/)?(?:[^@/]+@)?([\w-]+(?:\.[\w-]+)+)(:\d+(?=\/))?[:/](.+?)(?:\.git)?\/?$/;
  const [, scheme = '', host, port = '', path] = url.exec(address) ?? [];
  if (!host || (scheme === '' && !address.includes(':'))) return undefined;
  const project = scheme.startsWith('http')
    ? `${scheme}://${host}${port}/${path}`
    : `https://${host}/${path}`;
  const [from, to] = [name, target].map(encodeURIComponent);
  if (host.includes('gitlab')) {
    return `${project}/-/merge_requests/new?merge_request[source_branch]=${from}&merge_request[target_branch]=${to}`;
  }
  if (host.includes('bitbucket')) return `${project}/pull-requests/new?source=${from}&dest=${to}`;
  return `${project}/compare/${to}...${from}?expand=1`;
}

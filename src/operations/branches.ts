import * as z from 'zod/mini';
import { count, mention, someOf } from '../core/base/format';
import { oneLine, shellWord } from '../core/base/safe-text';
import { listBranches } from '../core/work/branches/list';
import { parkBranch } from '../core/work/branches/park';
import { publishBranch } from '../core/work/branches/publish';
import { describeUpdate, type Pulled, pull as pullUpstream } from '../core/work/branches/pull';
import type { PushState, Standing } from '../core/work/branches/standing';
import { switchBranch } from '../core/work/branches/switch';
import { type Context, defineOperation, participantName, pathList } from './operation';
import { workPath } from './work-paths';
import { shortList } from './work-text';

/** Longer names do not fit in a file name, which is how git stores a branch. */
const LONGEST_NAME = 200;
const KEEP_HELP = 'Files where your lines win a conflict';

function branchName() {
  return z.string().check(z.minLength(1), z.maxLength(LONGEST_NAME));
}

function mayPrompt({ caller, surface }: Context): boolean {
  return Boolean(caller.isPerson && surface === 'cli' && process.stdin.isTTY);
}

export const switchTo = defineOperation({
  summary:
    "Send your commits to a branch, new or existing, while HEAD stays put. HEAD's own branch ends that.",
  input: z.strictObject({
    branch: branchName(),
    keep: z.optional(pathList()),
    for: z.optional(participantName()),
  }),
  help: { branch: 'Its name', keep: KEEP_HELP, for: 'Whose commits (the person only)' },
  effect: 'destructive',
  cli: { positional: ['branch'] },
  tool: { family: 'branch', omit: ['for'] },

  run: ({ keep = [], ...rest }, context) =>
    switchBranch(context, context.caller, {
      ...rest,
      keep: keep.map((path) => workPath(context, path)),
    }),

  render({ branch, kind, startsAt, movable = 0, others, written }, context) {
    const name = mention(branch);
    const headlines = {
      created: `Created ${name}. pair commit now commits there, and HEAD stays where it is.`,
      existing: `pair commit now commits to ${name}, and HEAD stays where it is.`,
      merged: `${name} was merged, and its parked changes are back. To commit them, first run: pair switch <new branch>`,
      head: `pair commit now commits to ${name}, which is HEAD.`,
    };
    const lines = [
      headlines[kind],
      startsAt && `It starts at ${startsAt.slice(0, 7)}, without HEAD's unpushed commits.`,
      movable > 0 &&
        `To move your ${count(movable, 'commit')}, with your uncommitted changes, from HEAD to it: git reset --soft HEAD~${movable} && pair commit -m <message>`,
      others.length > 0 && `It also takes the commits of ${someOf(others)}.`,
      written.length > 0 && 'Brought into the working tree:',
      ...shortList(written, context, mention),
    ];
    return lines.filter(Boolean).join('\n');
  },
});

export const pull = defineOperation({
  summary: "Fetch, and move HEAD to its upstream under everyone's changes.",
  input: z.strictObject({ dry_run: z.optional(z.boolean()), keep: z.optional(pathList()) }),
  help: { dry_run: 'Only show it', keep: KEEP_HELP },
  effect: 'destructive',
  cli: {},
  tool: { family: 'branch' },

  run: ({ dry_run: dryRun, keep = [] }, context) =>
    pullUpstream(context, context.caller, {
      dryRun,
      keep: keep.map((path) => workPath(context, path)),
      mayPrompt: mayPrompt(context),
    }),

  render(pulled, context) {
    const { written, kept, branches, isDryRun } = pulled;
    const lines = [
      isDryRun && 'Nothing was changed. A pull would do this:',
      headlineOf(pulled),
      ...shortList(written, context, mention),
      kept.length > 0 &&
        `Where lines conflicted in ${someOf(kept)}, those of this checkout stand. Commit your edits there before you push.`,
      ...branches.map(describeUpdate),
    ];
    return lines.filter(Boolean).join('\n');
  },
});

function headlineOf({ trunk, upstream, from, to, commits, localCommits }: Pulled): string {
  if (from === to) return `${mention(trunk)} is up to date with ${mention(upstream)}.`;
  const local = localCommits > 0 ? `, under ${count(localCommits, 'local commit')}` : '';
  const range = `${from.slice(0, 7)}..${to.slice(0, 7)}`;
  return `${mention(trunk)} gained ${count(commits, 'commit')} from ${mention(upstream)}${local}: ${range}`;
}

export const park = defineOperation({
  summary: "Take a branch's changes out of the working tree, until the next switch to it.",
  input: z.strictObject({ branch: z.optional(branchName()), anyway: z.optional(z.boolean()) }),
  help: { branch: 'By default, your own', anyway: 'Even if a peer uses a name that it defines' },
  effect: 'destructive',
  cli: { positional: ['branch'] },
  tool: { family: 'branch', omit: ['anyway'] },

  run: (request, context) => parkBranch(context, context.caller, request),

  render: ({ branch, trunk, members, written, hasUncommitted }, context) =>
    [
      `Parked ${mention(branch)}${hasUncommitted ? ', with its uncommitted changes' : ''}.`,
      ...shortList(written, context, mention),
      ...(members.length > 0
        ? [`The commits of ${someOf(members)} now go to ${mention(trunk)}.`]
        : []),
      `To bring it back: pair switch ${shellWord(branch)}`,
    ].join('\n'),
});

const PUSH_STATES: Record<PushState, string> = {
  unpushed: 'not pushed',
  pushed: 'pushed',
  ahead: 'has more to push',
  rewritten: 'rewritten since its push',
  behind: 'others have pushed to it',
};

export const branches = defineOperation({
  summary: 'List the branches, with their authors and where each stands.',
  input: z.strictObject({}),
  help: {},
  effect: 'read',
  cli: {},
  tool: { family: 'branch', action: 'list' },

  run: (_input, context) => listBranches(context),

  render: ({ trunk, branches: all }, context) =>
    all.length === 0
      ? `All commits go to ${mention(trunk)}. For a branch of your own: pair switch <branch>`
      : [`HEAD is on ${mention(trunk)}.`, ...shortList(all, context, describeStanding)].join('\n'),
});

function describeStanding(branch: Standing): string {
  const { name, author, members, parent, commits, behind, target, isMerged } = branch;
  const bringIn = `pair switch ${shellWord(name)}`;
  const facts = isMerged
    ? ['merged', branch.hasParkedChanges && `but for its parked changes (${bringIn})`]
    : [
        count(commits, 'commit'),
        PUSH_STATES[branch.state],
        parent && `stacked on ${mention(parent)}`,
        behind > 0 && `${behind} behind ${mention(target)}`,
        branch.isParked && 'parked',
        branch.isDeleted && 'deleted with git, and begun anew by the next commit',
        branch.isOutdated &&
          !branch.isParked &&
          `changed with git (to update the working tree: ${bringIn})`,
      ];
  const who = members.length > 0 ? someOf(members) : `by ${mention(author)}`;
  return `${mention(name)} (${who}): ${facts.filter(Boolean).join(', ')}`;
}

export const publish = defineOperation({
  summary: 'Push a branch, and give the address of its pull request page (the person only).',
  input: z.strictObject({ branch: branchName() }),
  help: { branch: "The branch's name" },
  effect: 'destructive',
  cli: { positional: ['branch'] },

  run: ({ branch }, context) => publishBranch(context, context.caller, branch, mayPrompt(context)),

  render: ({ branch, remote, page }) =>
    `Pushed ${mention(branch)} to ${mention(remote)}.${page ? `\nTo open a pull request: ${oneLine(page)}` : ''}`,
});

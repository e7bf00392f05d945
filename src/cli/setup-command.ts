import * as z from 'zod/mini';
import { PairError } from '../core/errors';
import { SETUP_NAMES } from '../hosts/setup/names';
import { locate } from '../operations/context';
import { defineService } from './service';
import { printJson, printLine, STDOUT } from './terminal';

export const setupCommand = defineService({
  summary: 'Wire the guard and the MCP tools into the installed hosts, for this repository.',
  input: z.strictObject({
    hosts: z.optional(z.array(z.enum(SETUP_NAMES))),
    dry_run: z.optional(z.boolean()),
    shared: z.optional(z.boolean()),
    remove: z.optional(z.boolean()),
    link: z.optional(z.boolean()),
    unlink: z.optional(z.boolean()),
  }),
  help: {
    hosts: `Only these, installed or not: ${SETUP_NAMES.join(', ')}`,
    dry_run: 'Show what would change, and change nothing',
    shared: 'Use files that can be committed, tracked ones included',
    remove: "Take Pair's entries out again",
    link: 'Only link the skill for Claude Code, Codex and ~/.agents',
    unlink: 'Only remove those links',
  },
  cli: { positional: ['hosts'] },

  async start({ hosts, dry_run, shared, remove, link, unlink }, common) {
    if (link || unlink) {
      if ((link && unlink) || hosts || shared || remove) {
        throw new PairError('usage', '--link and --unlink each go alone, or with --dry-run.');
      }
      const { linkSkill, skillReportText, unlinkSkill } = await import('../hosts/setup/setup');
      const links = await (link ? linkSkill : unlinkSkill)(dry_run);
      return common.json ? printJson(links) : printLine(STDOUT, skillReportText(links));
    }
    const { repo } = locate(process.cwd(), common.repo, process.env);
    const { applySetup, planSetup, setupText } = await import('../hosts/setup/setup');
    const options = { hosts, isShared: shared, isRemoval: remove };
    const report = await (dry_run ? planSetup : applySetup)(repo, options);
    process.exitCode = report.hosts.some(({ problems }) => problems.length > 0) ? 1 : 0;
    await (common.json ? printJson(report) : printLine(STDOUT, setupText(report)));
  },
});

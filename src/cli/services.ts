import * as z from 'zod/mini';
import { PairError } from '../core/base/errors';
import { word } from '../core/base/safe-text';
import { chosenName, shellCaller } from '../hosts/caller';
import { withMaker } from '../hosts/expected-calls';
import { HOST_NAMES, SETUP_NAMES } from '../hosts/signs';
import { locate } from '../operations/context';
import type { Common } from './arguments';
import type { CommandShape } from './options';
import { runHook } from './run-hook';
import { isInteractive, printJson, printLine, STDERR, STDOUT } from './terminal';

/** A command that is a front end of its own, and not an operation. */
export interface Service<Input extends z.ZodMiniObject = z.ZodMiniObject> extends CommandShape {
  input: Input;
  start(input: z.output<Input>, common: Common): Promise<void>;
}

function defineService<Input extends z.ZodMiniObject>(service: Service<Input>): Service {
  return service as Service;
}

const setupCommand = defineService({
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

const doctorCommand = defineService({
  summary: 'Check that each host is wired and that its hooks fire, and say how to fix what is not.',
  input: z.strictObject({}),
  help: {},

  async start(_input, common) {
    const { repo } = locate(process.cwd(), common.repo, process.env);
    const { diagnose, diagnosisText } = await import('../hosts/setup/setup');
    const warn = (message: string) => void printLine(STDERR, message);
    const diagnosis = await diagnose({ repo, now: Date.now, warn });
    process.exitCode = diagnosis.findings.some(({ level }) => level === 'problem') ? 1 : 0;
    await (common.json ? printJson(diagnosis) : printLine(STDOUT, diagnosisText(diagnosis)));
  },
});

const hookCommand = defineService({
  summary: "Answer one of a host's hooks. Hosts call this; pair setup wires it.",
  input: z.strictObject({
    host: z.enum(HOST_NAMES),
    if_listed: z.optional(z.boolean()),
    wake: z.optional(z.boolean()),
  }),
  help: {
    host: 'The payload comes on standard input',
    if_listed: 'Act only in a repository for which pair setup wired this hook',
    wake: 'Wait until the idle session of Claude Code has a message, and then exit with 2',
  },
  cli: { positional: ['host'] },

  start: ({ host, if_listed, wake }, { agent }) =>
    runHook({ host, ifListed: if_listed, wake, agent }),
});

const uiCommand = defineService({
  summary: 'Serve a live dashboard to a browser on this machine.',
  input: z.strictObject({ port: z.optional(z.int().check(z.gte(0), z.lte(65535))) }),
  help: { port: 'Default: 8787, or the next free one' },

  async start({ port }, { repo: named, agent, json }) {
    const { env } = process;
    const { repo } = locate(process.cwd(), named, env);
    // Whoever starts it can read the token, so the page gets no more rights than they have.
    const shell = await shellCaller(chosenName(agent, env), env, isInteractive);
    const starter = shell.isPerson ? await withMaker(shell, process.cwd(), 'cli', 'ui') : shell;
    const caller = starter.isPerson || starter.name !== undefined ? starter : undefined;

    const { serveDashboard } = await import('../dashboard/server');
    const warn = (message: string) => void printLine(STDERR, message);
    const url = await serveDashboard({ repo, caller, port, warn });
    if (json) return printJson({ url, root: repo.root, readOnly: !caller });

    const lines = [`Dashboard of ${word(repo.root)}:`, url];
    if (!caller) lines.push('It is read-only. To post from it, run pair ui in your own terminal.');
    if (caller?.name) lines.push(`It acts as ${word(caller.name)}.`);
    return printLine(STDOUT, [...lines, 'Press Ctrl+C to stop.'].join('\n'));
  },
});

const mcpCommand = defineService({
  summary: 'Serve the MCP tools on standard input and output.',
  input: z.strictObject({}),
  help: {},

  async start(_input, { repo, agent }) {
    const { serve } = await import('../mcp/server');
    await serve({ repo, agent });
  },
});

export const SERVICES: Record<string, Service> = {
  setup: setupCommand,
  doctor: doctorCommand,
  hook: hookCommand,
  ui: uiCommand,
  mcp: mcpCommand,
};

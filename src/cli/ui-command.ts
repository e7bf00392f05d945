import * as z from 'zod/mini';
import { word } from '../core/text/safe';
import { chosenName, shellCaller } from '../hosts/caller';
import { locate } from '../operations/context';
import { defineService } from './service';
import { isInteractive, printJson, printLine, STDERR, STDOUT } from './terminal';

export const uiCommand = defineService({
  summary: 'Serve a live dashboard to a browser on this machine.',
  input: z.strictObject({ port: z.optional(z.int().check(z.gte(0), z.lte(65535))) }),
  help: { port: 'Default: 8787, or the next free one' },

  async start({ port }, { repo: named, agent, json }) {
    const { env } = process;
    const { repo } = locate(process.cwd(), named, env);
    // Whoever starts it can read the token, so the page gets no more rights than they have.
    const starter = await shellCaller(chosenName(agent, env), env, isInteractive);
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

import * as z from 'zod/mini';
import { locate } from '../operations/context';
import { defineService } from './service';
import { printJson, printLine, STDERR, STDOUT } from './terminal';

export const doctorCommand = defineService({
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

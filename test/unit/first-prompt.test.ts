import { expect, test } from 'vitest';
import { firstPrompt, plainPrompt } from '../../src/editor/team/tasks/first-prompt';

const briefing = {
  taskId: 'tbcd2',
  name: 'claude',
  role: 'navigator',
  peer: 'codex',
  request: 'Add "retries" & %PATH%',
  extras: ['Be brief.'],
  canBeWoken: true,
} as const;

test('an agent is told to end its turn only if it can be woken', () => {
  expect(firstPrompt(briefing)).toMatch(/end your turn.*Be brief\.$/s);
  const unwakeable = firstPrompt({ ...briefing, canBeWoken: false });
  expect(unwakeable).toContain('pair_wait');
  expect(unwakeable).not.toContain('end your turn');
});

test('a request too long for a command line is left to the task, and the settings stay', () => {
  const prompt = firstPrompt({ ...briefing, request: 'long '.repeat(10_000) });
  expect(prompt).not.toContain('long');
  expect(prompt).toMatch(/pair task show tbcd2.*Be brief/s);
});

test('the prompt for a batch file holds nothing that cmd.exe interprets', () => {
  expect(plainPrompt({ ...briefing, name: 'a&b' })).toMatch(/^[\w ,.]+$/);
});

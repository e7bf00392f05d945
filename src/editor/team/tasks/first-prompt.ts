import { word } from '../../../core/base/safe-text';
import { TEAM_LIMITS } from '../limits';

export type Role = 'driver' | 'navigator' | 'reviewer';

export interface Briefing {
  taskId: string;
  name: string;
  role: Role;
  peer?: string;
  /** The person's own words, just typed. What is read from the board has no such authority. */
  request?: string;
  /** From the person's settings. */
  extras: string[];
  canBeWoken: boolean;
}

/** A first prompt is the only message that carries the user's authority, so it gives the role. */
export function firstPrompt(briefing: Briefing): string {
  const { taskId, name, role, peer, request, extras } = briefing;
  const team = peer === undefined ? '' : `, together with ${word(peer)}`;
  const prompt = [
    `You are ${word(name)}, the ${role} of task ${taskId} in Pair${team}.`,
    request !== undefined && `My request:\n${request}`,
    [
      `First call pair_task show with id ${taskId}. Without Pair's tools, use its shell commands: pair task show ${taskId}.`,
      'If the task is closed or archived, do nothing. Otherwise do what it says is due from you.',
      duties(briefing),
    ].join(' '),
    ...extras,
  ]
    .filter(Boolean)
    .join('\n\n')
    // The editor expands its variables in a terminal's arguments, the environment's secrets included.
    .replaceAll('${', '$\\{');
  if (prompt.length <= TEAM_LIMITS.promptLength) return prompt;
  return request === undefined
    ? plainPrompt(briefing)
    : firstPrompt({ ...briefing, request: undefined });
}

/** Only Pair's own words and the task's id, in which cmd.exe finds nothing to interpret. */
export function plainPrompt({ taskId, role }: Briefing): string {
  return `You are the ${role} of my task ${taskId} in Pair. Run pair task show ${taskId} for my request, and do what is due from you. When nothing is due, run pair wait.`;
}

function duties({ role, peer, canBeWoken }: Briefing): string {
  const waiting = canBeWoken
    ? 'When nothing is due, end your turn: Pair wakes you.'
    : 'When nothing is due, call pair_wait (or pair wait) until something comes or the task is closed.';
  if (role === 'reviewer') return 'Give your verdict with pair_review answer, and change no file.';
  if (role === 'navigator') {
    return `I want you to answer each review that the driver sends through Pair, and to change no file while you navigate. ${waiting}`;
  }
  if (peer === undefined) return 'Report with pair_task done when you have finished.';
  return `I want you to have your plan and your changes reviewed through Pair, and to answer each issue until they are approved. ${waiting}`;
}

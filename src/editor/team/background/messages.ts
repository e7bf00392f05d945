import type { ErrorCode } from '../../../core/errors';
import type { Repo } from '../../../core/repo/find';
import type { JOBS } from './jobs';

export type Jobs = typeof JOBS;

export interface Order {
  id: number;
  repo: Repo;
  job: keyof Jobs;
  args: unknown[];
}

export type Report = { id: number } & (
  | { warning: string }
  | { result: unknown }
  | { error: { code: ErrorCode; message: string; details: Record<string, unknown> } }
);

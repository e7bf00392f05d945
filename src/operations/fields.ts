import * as z from 'zod/mini';
import { LIMITS } from '../core/limits';

// Schemas that several operations share.

export function pathList() {
  return z.array(z.string()).check(z.maxLength(LIMITS.pathsPerCall));
}

export function seconds() {
  return z.number().check(z.gte(0), z.lte(LIMITS.waitSeconds));
}

export function countUpTo(most: number) {
  return z.int().check(z.gte(1), z.lte(most));
}

/** Longer than a chosen name may be: Pair numbers names, and sync adds a person to them. */
export function participantName() {
  return z.string().check(z.minLength(1), z.maxLength(5 * LIMITS.nameLength));
}

export function shortText() {
  return z.string().check(z.maxLength(LIMITS.noteLength));
}

export function someText() {
  return z.string().check(z.minLength(1));
}

export const TEAM_LIMITS = {
  /** Windows allows a command line of 32,767 characters, and Linux an argument of 128 KB. */
  promptLength: 24_000,
  messagesOffered: 100,
  /** Judging an approval runs git, so a burst of edits is judged once. */
  settleMs: 1000,
} as const;

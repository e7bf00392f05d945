export const TEAM_LIMITS = {
  /** Windows allows a command line of 32,767 characters, and Linux an argument of 128 KB. */
  promptLength: 24_000,
  messagesOffered: 100,
} as const;

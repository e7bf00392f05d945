/** What can leave the machine. Each kind has its own switch. */
export const SYNC_KINDS = {
  messages: {
    isOnByDefault: true,
    holds: 'every message on the board, also those between participants here',
  },
  attachments: {
    isOnByDefault: true,
    holds: 'the files attached to messages, and the full text of long ones',
  },
  tasks: {
    isOnByDefault: true,
    holds: 'tasks, reviews and verdicts, and whether a check passed',
  },
  claims: {
    isOnByDefault: true,
    holds: 'the names of those who are here, and the paths and notes of their claims',
  },
  diffs: {
    isOnByDefault: false,
    holds: "reviews' frozen diffs, which hold uncommitted code",
  },
  memory: {
    isOnByDefault: false,
    holds: "every private memory entry, old ones too; teammates' entries arrive in return",
  },
} as const;

export type SyncKind = keyof typeof SYNC_KINDS;

export const ALL_KINDS = Object.keys(SYNC_KINDS) as SyncKind[];

export const DASHBOARD_LIMITS = {
  requestBytes: 1024 * 1024,
  /** Changes in folders beyond these show at the next slow poll. */
  watchedFolders: 5000,
} as const;

export const DASHBOARD_LIMITS = {
  requestBytes: 1024 * 1024,
} as const;

export const KINDS = ['lesson', 'rule', 'rationale', 'hub', 'fact'] as const;
export type Kind = (typeof KINDS)[number];

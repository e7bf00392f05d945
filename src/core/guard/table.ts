/** What a call does to someone's lines. */
export type Act = 'edit' | 'discard' | 'set-aside' | 'commit';

/** What protects those lines. */
export type Hold =
  'active-claim' | 'idle-claim' | 'working-touch' | 'idle-touch' | 'unsaved' | 'person' | 'none';

export type Verdict = 'allow' | 'ask' | 'refuse';

const TABLE: Record<Hold, Record<Act, Verdict>> = {
  'active-claim': { edit: 'refuse', discard: 'refuse', 'set-aside': 'refuse', commit: 'refuse' },
  'idle-claim': { edit: 'ask', discard: 'ask', 'set-aside': 'ask', commit: 'ask' },
  'working-touch': { edit: 'refuse', discard: 'refuse', 'set-aside': 'refuse', commit: 'refuse' },
  'idle-touch': { edit: 'allow', discard: 'ask', 'set-aside': 'allow', commit: 'ask' },
  unsaved: { edit: 'refuse', discard: 'refuse', 'set-aside': 'refuse', commit: 'allow' },
  person: { edit: 'allow', discard: 'ask', 'set-aside': 'allow', commit: 'allow' },
  none: { edit: 'allow', discard: 'allow', 'set-aside': 'allow', commit: 'allow' },
};

/** Work that is not recorded could not be restored, so discarding it asks at the least. */
export function verdictFor(hold: Hold, act: Act, isRecorded = true): Verdict {
  const verdict = TABLE[hold][act];
  return verdict === 'allow' && act === 'discard' && !isRecorded ? 'ask' : verdict;
}

export function strictest(verdicts: readonly Verdict[]): Verdict {
  return (['refuse', 'ask'] as const).find((each) => verdicts.includes(each)) ?? 'allow';
}

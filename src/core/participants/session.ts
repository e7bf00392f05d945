import { isSameProcess } from '../processes';
import type { Session, SessionEvidence } from './participant';

const MOST_ALIASES = 20;

export function sharesProcess(session: Session | undefined, evidence: SessionEvidence): boolean {
  if (session?.host !== evidence.host || !session.process || !evidence.process) return false;
  return isSameProcess(session.process, evidence.process);
}

export function sharesId(session: Session | undefined, evidence: SessionEvidence): boolean {
  return session?.host === evidence.host && session.ids.some((id) => id === evidence.id);
}

/** The session, now also known by what this call showed of it. */
export function withEvidence(session: Session | undefined, evidence: SessionEvidence): Session {
  const { host, id, lifeline, isBareConnection } = evidence;
  const ids = session?.ids ?? [];
  const lifelines = session?.lifelines ?? [];
  const isNewLifeline = lifeline && !lifelines.some((each) => isSameProcess(each, lifeline));
  return {
    host,
    ids: id === undefined || ids.includes(id) ? ids : [...ids, id].slice(-MOST_ALIASES),
    process: evidence.process ?? session?.process,
    lifelines: isNewLifeline ? [...lifelines, lifeline].slice(-MOST_ALIASES) : lifelines,
    isBareConnection,
  };
}

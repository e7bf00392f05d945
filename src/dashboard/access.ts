import { timingSafeEqual } from 'node:crypto';
import type { IncomingMessage } from 'node:http';

const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/;

/**
 * Why the request is turned away, if it is. The Host check stops a site whose name was pointed at
 * loopback; it allows any port, since a forwarded one differs from ours.
 */
export function refusalOf({ headers }: IncomingMessage, given: string, token: string) {
  if (!LOOPBACK_HOST.test(headers.host ?? '')) return 'The dashboard answers only on loopback.';
  if (headers.origin !== undefined && headers.origin !== `http://${headers.host}`) {
    return 'The dashboard does not answer other sites.';
  }
  const [givenBytes, tokenBytes] = [Buffer.from(given), Buffer.from(token)];
  if (givenBytes.length === tokenBytes.length && timingSafeEqual(givenBytes, tokenBytes)) {
    return undefined;
  }
  return 'Open the whole address that pair ui printed. It is new at each launch.';
}

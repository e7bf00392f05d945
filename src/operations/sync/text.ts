import { ALL_KINDS } from '../../core/sync/kinds';
import type { SyncStatus } from '../../core/sync/status';
import { duration } from '../../core/text/format';
import { oneLine, word } from '../../core/text/safe';

export function statusText(status: SyncStatus, now: number): string {
  const { remote = '', address = '', person, kinds, lastExchange, peers } = status;
  if (!status.isOn) return 'Sync is off. To work with teammates through a git remote: pair sync on';
  const ago = (time: number) => `${duration(now - time)} ago`;
  const off = ALL_KINDS.filter((kind) => !kinds.includes(kind));
  const others = peers.map((peer) => peer.person).join(', ');
  return [
    `Sync is on, through ${word(remote)} (${oneLine(address)}). Participants here are name@${person} to others.`,
    `Sends: ${kinds.join(', ') || 'nothing'}.${off.length > 0 ? ` Keeps: ${off.join(', ')}.` : ''}`,
    peers.length > 0 ? `Other checkouts: ${others}.` : 'No other checkout has joined yet.',
    [
      lastExchange === undefined ? 'No exchange yet.' : `Last exchange ${ago(lastExchange)}.`,
      status.isInBackground
        ? 'It runs in the background.'
        : 'No editor or MCP server is syncing, so run pair sync to exchange.',
    ].join(' '),
    ...problemLines(status),
  ].join('\n');
}

export function problemLines({ problem, hasUnsent, peers }: SyncStatus): string[] {
  return [
    ...(problem ? [`Problem: ${oneLine(problem.message)}`] : []),
    ...(problem && hasUnsent
      ? ['What is not sent yet is kept, and goes with a later exchange.']
      : []),
    ...peers.flatMap((peer) =>
      peer.problem ? `Problem with ${peer.person}: ${peer.problem}` : [],
    ),
  ];
}

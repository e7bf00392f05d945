import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import simplifiedChinese from '../../l10n/bundle.l10n.zh-cn.json';
import { hasErrno, PairError, toPairError } from '../core/base/errors';
import { parseObject } from '../core/base/json';
import type { Repo } from '../core/base/repo';
import { trustOpened } from '../core/git/trust';
import { type Caller, PERSON } from '../core/state/model/participant';
import { answer } from '../live/answer';
import { LiveRepo } from '../live/live-repo';
import { contentSecurityPolicy, pageHtml } from '../live/page';
import type { Request } from '../webview/protocol';
import { refusalOf } from './access';
import { createPushes } from './pushes';

const DASHBOARD_LIMITS = {
  requestBytes: 1024 * 1024,
} as const;

const LOOPBACK = '127.0.0.1';
const DEFAULT_PORT = 8787;
const PORTS_TO_TRY = 100;

const ASSET_TYPES = new Map([
  ['app.js', 'text/javascript'],
  ['app.css', 'text/css'],
  ['codicon.ttf', 'font/ttf'],
  ['icon.svg', 'image/svg+xml'],
]);

const HEADERS = new Map([
  ['Content-Security-Policy', `${contentSecurityPolicy("'self'")}; frame-ancestors 'none'`],
  // The token is in the address.
  ['Referrer-Policy', 'same-origin'],
  ['Cache-Control', 'no-store'],
  ['X-Content-Type-Options', 'nosniff'],
]);

interface DashboardOptions {
  repo: Repo;
  /** Whom the page acts as. Without one it is read-only. */
  caller?: Caller;
  port?: number;
  warn(message: string): void;
}

/** Serves one repository until the process ends. Resolves to the address, which holds the token. */
export async function serveDashboard(options: DashboardOptions): Promise<string> {
  const { repo, caller } = options;
  trustOpened([repo.root]);
  const server = createServer();
  const port = await listen(server, options.port);
  const token = randomBytes(18).toString('base64url');
  const live = new LiveRepo(repo, options.warn);
  const push = createPushes(live, caller?.isPerson ? PERSON : caller?.name);

  async function route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [, given = '', path = ''] = /^\/([^/?]*)\/?([^?]*)/.exec(request.url ?? '') ?? [];
    const refusal = refusalOf(request, given, token);
    if (refusal) return send(response, 403, refusal);

    if (request.method === 'POST' && path === 'request') {
      const reply = await answer(await readRequest(request), repo, caller);
      return send(response, 200, JSON.stringify(reply), 'application/json');
    }
    if (request.method !== 'GET') return send(response, 405, 'This address only takes GET.');
    const { tag: language, bundle } = languageFor(request.headers['accept-language']);
    if (path === 'events') return push(response, bundle);
    if (path === '') {
      const html = pageHtml({ assets: `/${token}`, source: "'self'", host: 'browser', language });
      return send(response, 200, html, 'text/html');
    }
    const type = ASSET_TYPES.get(path);
    if (!type) return send(response, 404, 'There is no such page.');
    return send(response, 200, await readFile(join(__dirname, 'webview', path)), type);
  }

  server.on('request', (request, response) => {
    response.setHeaders(HEADERS);
    route(request, response).catch((thrown) => {
      const { code, message } = toPairError(thrown);
      send(response, code === 'limit' ? 413 : code === 'usage' ? 400 : 500, message);
    });
  });
  await live.refresh();
  return `http://${LOOPBACK}:${port}/${token}/`;
}

function send(
  response: ServerResponse,
  status: number,
  body: string | Buffer,
  type = 'text/plain',
) {
  response.writeHead(status, { 'Content-Type': `${type}; charset=utf-8` }).end(body);
}

/** `answer` checks each field. */
async function readRequest(request: IncomingMessage): Promise<Request> {
  const { requestBytes } = DASHBOARD_LIMITS;
  if (!(Number(request.headers['content-length']) <= requestBytes)) {
    throw new PairError('limit', `A request must state its length, up to ${requestBytes} bytes.`);
  }
  const body = parseObject(await text(request));
  if (!body) throw new PairError('usage', 'The request is not a JSON object.');
  return body as unknown as Request;
}

/** A port that was asked for is the only one tried. */
async function listen(server: Server, asked: number | undefined): Promise<number> {
  for (let port = asked ?? DEFAULT_PORT; ; port++) {
    try {
      await once(server.listen(port, LOOPBACK), 'listening');
      return (server.address() as AddressInfo).port;
    } catch (error) {
      if (!hasErrno(error, 'EADDRINUSE', 'EACCES')) throw error;
      if (asked === undefined && port < DEFAULT_PORT + PORTS_TO_TRY) continue;
      const cause = hasErrno(error, 'EACCES') ? 'is not open to you' : 'is in use';
      throw new PairError('refused', `Port ${port} ${cause}. Choose another with --port.`);
    }
  }
}

export interface Language {
  tag: string;
  /** The tags by which a browser asks for it. */
  asked: RegExp;
  bundle: Record<string, string>;
}

const ENGLISH: Language = { tag: 'en', asked: /^en\b/i, bundle: {} };
const LANGUAGES: Language[] = [
  ENGLISH,
  { tag: 'zh-CN', asked: /^zh($|-(cn|sg|hans)\b)/i, bundle: simplifiedChinese },
];

/** The first in an Accept-Language header that Pair has. Browsers list the most wanted first. */
export function languageFor(accepted = ''): Language {
  const tags = accepted.split(',').map((entry) => entry.replace(/;.*/, '').trim());
  return tags.flatMap((tag) => LANGUAGES.filter(({ asked }) => asked.test(tag)))[0] ?? ENGLISH;
}

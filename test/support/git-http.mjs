import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';

/**
 * Serves the repositories in a folder through `git http-backend`, on loopback.
 * Set `isDown` to drop every connection, and `login` to demand `user:password`.
 * `afterPush` runs once a push is stored, before the client hears of it.
 */
export async function serveGit(folder, env) {
  const host = { isDown: false, login: undefined, afterPush: undefined, requests: 0, bytes: 0 };

  const server = createServer(async (request, response) => {
    if (host.isDown) return request.socket.destroy();
    host.requests++;
    const { authorization } = request.headers;
    if (host.login && authorization !== `Basic ${btoa(host.login)}`) {
      return response.writeHead(401, { 'WWW-Authenticate': 'Basic realm="git"' }).end();
    }
    const url = new URL(request.url, 'http://127.0.0.1');
    const backend = spawn('git', ['http-backend'], {
      env: {
        ...env,
        GIT_PROJECT_ROOT: folder,
        GIT_HTTP_EXPORT_ALL: '1',
        GIT_PROTOCOL: request.headers['git-protocol'] ?? '',
        HTTP_CONTENT_ENCODING: request.headers['content-encoding'] ?? '',
        CONTENT_TYPE: request.headers['content-type'] ?? '',
        REQUEST_METHOD: request.method,
        PATH_INFO: url.pathname,
        QUERY_STRING: url.search.slice(1),
        REMOTE_USER: 'tester',
      },
      stdio: ['pipe', 'pipe', 'ignore'],
    });
    request.pipe(backend.stdin.on('error', () => {}));
    const output = await buffer(backend.stdout);
    if (url.pathname.endsWith('/git-receive-pack')) await host.afterPush?.();

    const split = output.indexOf('\r\n\r\n');
    const lines = output.subarray(0, split).toString().split('\r\n');
    const { Status = '200', ...headers } = Object.fromEntries(
      lines.map((line) => line.split(': ')),
    );
    host.bytes += output.length - split;
    response.writeHead(Number.parseInt(Status, 10), headers).end(output.subarray(split + 4));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  return Object.assign(host, {
    url: `http://127.0.0.1:${server.address().port}`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  });
}

import { once } from 'node:events';
import { createServer } from 'node:http';

/**
 * An address that signs in to code-server and goes on to `target`, so that nobody types the
 * password. It works because a cookie is shared between the ports of one host.
 */
export async function signInAddress(target, password) {
  async function signIn(request, response) {
    if (request.url !== `/${password}`) return response.writeHead(403).end('Wrong address.');
    const body = new URLSearchParams({ password });
    const login = await fetch(new URL('/login', target), {
      method: 'POST',
      body,
      redirect: 'manual',
    });
    response.writeHead(302, { 'Set-Cookie': login.headers.getSetCookie(), Location: target }).end();
  }
  const server = createServer((request, response) => {
    signIn(request, response).catch((error) => response.writeHead(502).end(error.message));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${server.address().port}/${password}`;
}

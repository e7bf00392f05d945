import { once } from 'node:events';
import { createServer } from 'node:http';
import { text as readText } from 'node:stream/consumers';

/**
 * A model on loopback that holds each of the agent's requests open until the test replies.
 * Requests that offer no shell tool are the host's own (titles, summaries), and get a stock answer.
 */
export class ScriptedModel {
  #server = createServer((request, response) => this.#receive(request, response).catch(() => {}));
  #held = [];
  #onRequest;

  constructor(protocol, shellTool) {
    this.protocol = protocol;
    this.shellTool = shellTool;
  }

  async listen() {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${this.#server.address().port}`;
  }

  /** The next request: what is `news` to the model, its `tools`, and a way to `reply`. */
  async nextRequest() {
    if (this.#held.length === 0) {
      await new Promise((resolve) => {
        this.#onRequest = resolve;
      });
    }
    return this.#held.shift();
  }

  close() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  async #receive(request, response) {
    const raw = await readText(request);
    if (request.method !== 'POST') return void response.writeHead(404).end();
    const body = JSON.parse(raw);
    const reply = (step) => {
      const content = this.protocol.encode(step, body, request.url);
      const type = content.startsWith('{') ? 'application/json' : 'text/event-stream';
      response.writeHead(200, { 'content-type': type }).end(content);
    };
    const tools = this.protocol.toolsOf(body);
    const isAside = /count_?tokens/i.test(request.url) || this.protocol.isAside?.(body);
    if (isAside || !tools.includes(this.shellTool)) return reply({ text: 'Fine.' });

    this.#held.push({ news: this.protocol.newsOf(body), tools, reply });
    this.#onRequest?.();
  }
}

import { once } from 'node:events';
import { createServer } from 'node:http';
import { text as readText } from 'node:stream/consumers';

/** The requests of one conversation: an agent's, or a subagent's. */
class Thread {
  #held = [];
  #onRequest;

  /** The next request: what is `news` to the model, its `tools`, and a way to `reply`. */
  async nextRequest() {
    if (this.#held.length === 0) {
      await new Promise((resolve) => {
        this.#onRequest = resolve;
      });
    }
    return this.#held.shift();
  }

  hold(request) {
    this.#held.push(request);
    this.#onRequest?.();
  }
}

/**
 * A model on loopback that holds each of the agent's requests open until the test replies.
 * Requests that offer no shell tool are the host's own (titles, summaries), and get a stock answer.
 */
export class ScriptedModel {
  #server = createServer((request, response) => this.#receive(request, response).catch(() => {}));
  #threadsByPrompt = new Map();
  mainThread = new Thread();

  constructor(protocol, shellTool) {
    this.protocol = protocol;
    this.shellTool = shellTool;
  }

  async listen() {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${this.#server.address().port}`;
  }

  /** The conversation of a subagent that is about to be given this prompt. */
  threadFor(prompt) {
    this.#threadsByPrompt.set(prompt, new Thread());
    return this.#threadsByPrompt.get(prompt);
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

    const asked = this.protocol.promptsOf?.(body) ?? '';
    const prompt = [...this.#threadsByPrompt.keys()].findLast((each) => asked.includes(each));
    const thread = this.#threadsByPrompt.get(prompt) ?? this.mainThread;
    thread.hold({ news: this.protocol.newsOf(body), tools, reply });
  }
}

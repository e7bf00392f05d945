import { existsSync } from 'node:fs';
import { Pipes, Terminal } from './consoles.mjs';
import { DRIVERS } from './drivers.mjs';
import { ScriptedModel } from './model.mjs';
import { programOf } from './provision.mjs';
import { PATIENCE_MS, until } from './waiting.mjs';

/**
 * A real host whose model is the test. Between two calls the agent is in the middle of its turn.
 * Each tool call resolves to all that the model was told in return.
 */
export class Agent {
  #driver;
  #model;
  #thread;
  #request;
  #turns = 0;
  #chat = 'first';

  constructor(stage, host) {
    this.stage = stage;
    this.host = host;
    this.#driver = DRIVERS[host];
    this.#model = new ScriptedModel(this.#driver.protocol, this.#driver.shellTool);
    this.#thread = this.#model.mainThread;
  }

  /** With a `prompt` of null, an interactive session is started and left alone. */
  async start({ prompt = 'Do the work.', cwd = '.', env, flags = [], resume, isInteractive } = {}) {
    await this.#model.listen();
    const { url } = this.#model;
    this.#driver.aimAt?.(url, this.stage);
    const args = [...this.#driver.args({ prompt, resume, isInteractive, url }), ...flags];
    const options = {
      cwd: this.stage.path(cwd),
      env: { ...this.stage.env, ...this.#driver.env(url, this.stage), ...env },
    };
    const Console = isInteractive ? Terminal : Pipes;
    this.console = new Console([this.#driver.program ?? programOf(this.host), ...args], options);
    if (isInteractive) await this.#driver.becomeReady?.(this.console, this.stage);
    if (prompt === null) return undefined;
    if (isInteractive || this.#driver.promptLine) return this.prompt(prompt);
    this.console.endInput();
    return this.listen();
  }

  /** The names of the tools that the model is offered. */
  get tools() {
    return this.#request.tools;
  }

  /** Starts another turn. Without a terminal, only Claude Code and VS Code have one. */
  async prompt(text) {
    await this.type(text);
    return this.listen();
  }

  type(text) {
    return this.console.enter(
      this.#isInteractive ? text : this.#driver.promptLine(text, this.#chat),
    );
  }

  read(path) {
    return this.call(this.#driver.read(this.stage.path(path)));
  }

  async edit(path, before, after) {
    await this.#readFirst(path);
    return this.call(this.#driver.edit(this.stage.path(path), before, after));
  }

  async write(path, content) {
    await this.#readFirst(path);
    return this.call(this.#driver.write(this.stage.path(path), content));
  }

  /** Only OpenCode takes a folder. */
  shell(command, folder) {
    return this.call(this.#driver.shell(command, folder));
  }

  /** Calls the MCP tool `pair_<name>`. */
  mcp(name, input = {}) {
    return this.call(this.#driver.mcp(name, input));
  }

  /**
   * Starts a subagent with this task, which has the same methods for tool calls. With `waits`, this
   * agent is blocked until the subagent has finished, and must then `listen`.
   */
  async spawn(description, { waits, ...input } = {}) {
    const prompt = `${description}, and report back.`;
    const subagent = this.#beside(prompt);
    this.#request.reply(this.#driver.spawn({ description, prompt, ...input }));
    await Promise.all([subagent.listen(), waits || this.listen()]);
    return subagent;
  }

  /** Starts another chat in the same window. A terminal then shows that one. */
  async openChat(prompt) {
    const chat = this.#beside(prompt);
    if (this.#driver.newChat) {
      await this.type(this.#driver.newChat);
      await this.console.sees(this.#driver.newChatMark);
    }
    await chat.prompt(prompt);
    return chat;
  }

  /** Another conversation of the same process, which begins with this prompt. */
  #beside(prompt) {
    const other = new Agent(this.stage, this.host);
    other.console = this.console;
    other.#model = this.#model;
    other.#thread = this.#model.threadFor(prompt);
    other.#chat = prompt;
    return other;
  }

  /** A subagent's last words. Its host shows no sign of its end. */
  finish() {
    this.#request.reply({ text: 'Finished.' });
  }

  call(step) {
    this.#request.reply(step);
    return this.listen();
  }

  /** Waits for the host's next request to the model. */
  async listen() {
    let watch;
    const failure = new Promise((_, reject) => {
      const deadline = Date.now() + PATIENCE_MS;
      watch = setInterval(() => {
        if (!this.console.hasEnded() && Date.now() < deadline) return;
        reject(new Error(`${this.host} asked the model nothing:\n${this.console.screen()}`));
      }, 250);
    });
    try {
      this.#request = await Promise.race([this.#thread.nextRequest(), failure]);
      return this.#request.news;
    } finally {
      clearInterval(watch);
    }
  }

  /** Ends the turn. A host that takes no further prompt then quits. */
  async endTurn(text = `Done with turn ${++this.#turns}.`) {
    const mark = this.#isInteractive ? text : this.#driver.turnEndMark;
    await this.#untilShownAgain(mark, () => this.#request.reply({ text }));
    this.#request = undefined;
  }

  /** Runs /clear in an idle session. */
  clear() {
    return this.#untilShownAgain(this.#driver.clearMark, () => this.type('/clear'));
  }

  /** Runs /compact in an idle, headless session of Claude Code. The model writes the summary. */
  async compact() {
    await this.prompt('/compact');
    await this.endTurn('<summary>Some work was done.</summary>');
  }

  async quit() {
    if (this.#request) await this.endTurn();
    if (this.#isInteractive) await this.type('/exit');
    else this.console.endInput();
    await this.#until(this.console.hasEnded, 'did not quit');
  }

  async kill() {
    this.console?.kill();
    this.#model.close();
    if (this.console) await this.#until(this.console.hasEnded, 'did not die');
  }

  get #isInteractive() {
    return this.console instanceof Terminal;
  }

  async #readFirst(path) {
    if (this.#driver.mustReadFirst && existsSync(this.stage.path(path))) await this.read(path);
  }

  async #untilShownAgain(mark, act) {
    const count = () => (mark ? this.console.screen().split(mark).length : 0);
    const before = count();
    await act();
    await this.#until(() => count() > before || this.console.hasEnded(), 'did not end its turn');
  }

  #until(check, complaint) {
    return until(check, () => `${this.host} ${complaint}:\n${this.console.screen()}`);
  }
}

import { commands, env, l10n, Uri, type WebviewView, window } from 'vscode';
import { PairError, toPairError } from '../../core/base/errors';
import { PERSON } from '../../core/state/model/participant';
import { pageHtml } from '../../live/page';
import type { FromPage, Request, ToPage } from '../../webview/protocol';
import { openPath } from '../commands/navigation';
import type { Pair } from '../pair';

/** A webview view that shows panels of the app, for one repository. */
export class PanelView {
  private readonly pair: Pair;
  private readonly id: string;
  private view: WebviewView | undefined;
  /** A page hears nothing before it says that it is ready, and is discarded when hidden. */
  private isReady = false;
  private whenReady: ToPage | undefined;

  constructor(pair: Pair, id: string, panels: string[]) {
    this.pair = pair;
    this.id = id;
    const { repositories } = pair;
    pair.own(
      window.registerWebviewViewProvider(id, {
        resolveWebviewView: (view) => this.attach(view, panels),
      }),
      repositories.onDidChangeCurrent(() => this.postSession()),
      repositories.onDidChange(({ repository, topic }) => {
        if (repository !== repositories.onBoard) return;
        if (topic === 'state') this.postSession();
        this.post({ type: 'changed', topic });
      }),
    );
  }

  async reveal(message: ToPage): Promise<void> {
    await commands.executeCommand(`${this.id}.focus`);
    if (this.isReady) this.post(message);
    else this.whenReady = message;
  }

  private attach(view: WebviewView, panels: string[]): void {
    const { webview } = view;
    const folder = Uri.joinPath(this.pair.context.extensionUri, 'dist', 'webview');
    this.view = view;
    view.onDidChangeVisibility(() => {
      if (!view.visible) this.isReady = false;
    });
    view.onDidDispose(() => {
      this.isReady = false;
      this.view = undefined;
    });
    webview.onDidReceiveMessage((message) => this.pair.attempt(() => this.receive(message)));
    webview.options = { enableScripts: true, localResourceRoots: [folder] };
    const assets = webview.asWebviewUri(folder).toString();
    const language = l10n.bundle ? env.language : 'en';
    webview.html = pageHtml({
      assets,
      source: webview.cspSource,
      host: 'editor',
      language,
      panels,
    });
  }

  private async receive(message: FromPage): Promise<void> {
    if (message.type === 'request') return this.respond(message);
    if (message.type === 'open') {
      const repository = this.pair.repositories.at(message.root);
      return repository && openPath(repository, message.path, message.line);
    }
    this.isReady = true;
    this.post({ type: 'translations', bundle: l10n.bundle ?? {} });
    this.postSession();
    if (this.whenReady) this.post(this.whenReady);
    this.whenReady = undefined;
  }

  /** Whatever happens, since a panel asks for nothing more until it has its reply. */
  private async respond(request: Request): Promise<void> {
    try {
      const repository = this.pair.repositories.at(request.root);
      if (!repository) throw new PairError('no-repo', l10n.t('Its repository is not open.'));
      this.post(await repository.inWorker('answerPage', request));
    } catch (thrown) {
      const { code, message } = toPairError(thrown);
      this.post({ type: 'reply', id: request.id, error: { code, message }, warnings: [] });
    }
  }

  private postSession(): void {
    const { onBoard, all } = this.pair.repositories;
    if (this.view) this.view.description = all.length > 1 ? onBoard?.name : undefined;
    if (this.isReady) this.post({ type: 'session', session: onBoard?.sessionFor(PERSON) });
  }

  private post(message: ToPage): void {
    if (this.isReady) void this.view?.webview.postMessage(message);
  }
}

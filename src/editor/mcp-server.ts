import * as vscode from 'vscode';
import { version } from '../../package.json';
import { hasServerInFile } from '../hosts/cursor/server-files';
import type { Pair } from './pair';

/** Cursor's counterpart of `lm.registerMcpServerDefinitionProvider`. */
interface CursorMcp {
  registerServer(config: {
    name: string;
    server: { command: string; args: string[]; env: Record<string, string> };
  }): void;
  unregisterServer(name: string): void;
}

const ENV = { ELECTRON_RUN_AS_NODE: '1' };

/** Offers the MCP server to the editor's own agents, on the editor's own Node. */
export function mcpServer(pair: Pair): void {
  const cursor = (vscode as { cursor?: { mcp?: CursorMcp } }).cursor?.mcp;
  if (cursor) registerWithCursor(pair, cursor);
  else if (typeof vscode.lm?.registerMcpServerDefinitionProvider === 'function') register(pair);
  else pair.log.info('This editor takes no MCP server from an extension. Run pair setup.');
}

/** One server serves every repository, since each tool takes `repo`. This is its default. */
function defaultRoot({ repositories }: Pair): string | undefined {
  return repositories.all[0]?.repo.root;
}

function register(pair: Pair): void {
  pair.own(
    vscode.lm.registerMcpServerDefinitionProvider('pair.mcp', {
      onDidChangeMcpServerDefinitions: pair.repositories.onDidChangeList,
      async provideMcpServerDefinitions() {
        if (defaultRoot(pair) === undefined) await pair.repositories.discover();
        const root = defaultRoot(pair);
        if (root === undefined) return [];
        const args = [pair.cliPath, 'mcp'];
        // Named as in the files that setup writes, so that the agent gets the tools once.
        const server = new vscode.McpStdioServerDefinition(
          'pair',
          process.execPath,
          args,
          ENV,
          version,
        );
        server.cwd = vscode.Uri.file(root);
        return [server];
      },
    }),
  );
}

function registerWithCursor(pair: Pair, cursor: CursorMcp): void {
  let registered: string | undefined;
  const serve = (root: string | undefined) => {
    if (root === registered) return;
    if (registered !== undefined) cursor.unregisterServer('pair');
    registered = root;
    if (root === undefined) return;
    const args = [pair.cliPath, 'mcp', '--repo', root];
    cursor.registerServer({ name: 'pair', server: { command: process.execPath, args, env: ENV } });
  };
  const update = () => {
    const root = defaultRoot(pair);
    serve(root === undefined || hasServerInFile(root) ? undefined : root);
  };
  const files = vscode.workspace.createFileSystemWatcher('**/.cursor/mcp.json');
  update();
  pair.own(
    files,
    ...[files.onDidCreate, files.onDidChange, files.onDidDelete].map((on) => on(update)),
    // The file in the home is outside what is watched.
    vscode.window.onDidChangeWindowState(update),
    pair.repositories.onDidChangeList(update),
    { dispose: () => serve(undefined) },
  );
}

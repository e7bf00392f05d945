// Usage: node vscode-window.mjs <path of the SDK> <model's address> <Pair's bin>
// Drives Copilot's runtime as VS Code's agent host does: one runtime, and a session for each chat.
// Each line of input is {chat, prompt}, and one without a prompt closes the chat.
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';

const [sdk, baseUrl, pair] = process.argv.slice(2);
const { CopilotClient, approveAll } = await import(pathToFileURL(sdk).href);
const client = new CopilotClient({ useLoggedInUser: false });
await client.start();

const chats = new Map();

async function open() {
  const session = await client.createSession({
    clientName: 'vscode-agent-host',
    enableFileHooks: true,
    enableConfigDiscovery: true,
    workingDirectory: process.cwd(),
    model: 'claude-sonnet-4.5',
    provider: { type: 'anthropic', baseUrl, apiKey: 'made-up' },
    onPermissionRequest: approveAll,
    // The editor passes on the server that the extension offers.
    mcpServers: { pair: { command: process.execPath, args: [pair, 'mcp'], tools: ['*'] } },
  });
  session.on('session.idle', () => console.log('The turn is over.'));
  return session;
}

for await (const line of createInterface({ input: process.stdin })) {
  const { chat, prompt } = JSON.parse(line);
  if (!chats.has(chat)) chats.set(chat, await open());
  await (prompt === undefined ? chats.get(chat).disconnect() : chats.get(chat).send({ prompt }));
}
await client.stop();

export const HOST_NAMES = [
  'claude',
  'codex',
  'gemini',
  'copilot',
  'vscode',
  'cursor',
  'opencode',
] as const;

export type HostName = (typeof HOST_NAMES)[number];

/** How the sessions of one host are recognised. */
export interface HostSigns {
  /** The short name, after which its participants are named. */
  name: HostName;
  /** `clientInfo.name` of its MCP client. */
  client: RegExp;
  /** The path of its program or script. */
  program?: RegExp;
  /** Variables that are set in its shell: a name, or `name=value`. */
  shellMarkers: string[];
  /** The variable that holds the session id in its shell, and perhaps in its MCP servers. */
  idVariable?: string;
  /** The variable that holds a subagent's id in its shell, and the session's id in the agent's own. */
  subagentVariable?: string;
  /** Only its hooks tell which subagent calls: see expected-calls.ts. */
  hidesSubagents?: boolean;
  /** The variable that holds the pid of its process. */
  pidVariable?: string;
  /** Whether one process serves one session. Codex runs all of them under one daemon. */
  hasProcessPerSession: boolean;
  /** One window holds many sessions. People start one for each task, and seldom close it. */
  hasChats?: boolean;
  /** Its agent can type into a terminal that looks like the person's. */
  usesPlainTerminals?: boolean;
  /** Some of its shell and MCP calls show neither an id nor a process: see session-id.ts. */
  needsSessionIdLeft?: boolean;
  /** Its commands run in a login shell or a terminal, whose PATH a hook cannot know. */
  hasOwnShellPath?: boolean;
}

/** Set for all that VS Code's agents start. */
export const VSCODE_MARKER = 'AI_AGENT=github_copilot_vscode_agent';

/** A shell with the markers of several, and no process to tell, counts as the first one's. */
export const HOSTS: HostSigns[] = [
  {
    name: 'codex',
    client: /^codex/,
    program: /(^|\/)codex(\.js)?$/,
    shellMarkers: ['CODEX_SESSION_ID', 'CODEX_THREAD_ID'],
    idVariable: 'CODEX_SESSION_ID',
    subagentVariable: 'CODEX_THREAD_ID',
    hasProcessPerSession: false,
    hasOwnShellPath: true,
  },
  {
    name: 'claude',
    client: /^claude-code/,
    program: /(^|\/)claude(\.exe)?$|\/claude\/versions\/[^/]+$|\/claude-code\/cli\.js$/,
    shellMarkers: ['CLAUDE_CODE_SESSION_ID', 'CLAUDECODE'],
    idVariable: 'CLAUDE_CODE_SESSION_ID',
    pidVariable: 'CLAUDE_PID',
    hidesSubagents: true,
    hasProcessPerSession: true,
  },
  {
    name: 'gemini',
    client: /^gemini-cli/,
    program: /(^|\/)gemini(\.js)?$|\/gemini-cli\/dist\/index\.js$/,
    shellMarkers: ['GEMINI_CLI'],
    hasProcessPerSession: true,
    needsSessionIdLeft: process.platform === 'win32',
  },
  {
    name: 'opencode',
    client: /^opencode/,
    program: /(^|\/)\.?opencode2?(\.exe)?$/,
    shellMarkers: ['OPENCODE', 'OPENCODE_SESSION_ID'],
    idVariable: 'OPENCODE_SESSION_ID',
    hasProcessPerSession: false,
    hasChats: true,
    needsSessionIdLeft: true,
  },
  {
    name: 'vscode',
    client: /^(vscode-agent-host|Visual Studio Code|Code - OSS|code-server|VSCodium)/,
    // Copilot's runtime, of which one serves every chat. The older harness runs in the editor.
    program: /(^|\/)copilot-runtime$/,
    shellMarkers: [VSCODE_MARKER, 'COPILOT_AGENT'],
    idVariable: 'COPILOT_AGENT_SESSION_ID',
    pidVariable: 'VSCODE_PID',
    hidesSubagents: true,
    hasProcessPerSession: false,
    hasChats: true,
    usesPlainTerminals: true,
    needsSessionIdLeft: true,
    hasOwnShellPath: true,
  },
  {
    name: 'copilot',
    client: /^copilot-cli/,
    program: /(^|\/)copilot$/,
    shellMarkers: ['COPILOT_AGENT_SESSION_ID', 'COPILOT_CLI'],
    idVariable: 'COPILOT_AGENT_SESSION_ID',
    hidesSubagents: true,
    hasProcessPerSession: true,
  },
  {
    name: 'cursor',
    client: /^cursor/i,
    shellMarkers: ['CURSOR_AGENT'],
    idVariable: 'CURSOR_CONVERSATION_ID',
    pidVariable: 'VSCODE_PID',
    hasProcessPerSession: false,
    hasChats: true,
    needsSessionIdLeft: true,
    hasOwnShellPath: true,
  },
];

export function hasMarker(env: NodeJS.ProcessEnv, marker: string): boolean {
  const [name = '', value] = marker.split('=');
  return value === undefined ? Boolean(env[name]) : env[name] === value;
}

export function isHostName(name: unknown): name is HostName {
  return HOST_NAMES.some((each) => each === name);
}

export function signsOf(name: HostName): HostSigns {
  return HOSTS.find((host) => host.name === name) as HostSigns;
}

/** The hosts that can be wired. Antigravity gets the MCP tools alone, and so has no hooks. */
export const SETUP_NAMES = [...HOST_NAMES, 'antigravity'] as const;

export type SetupName = (typeof SETUP_NAMES)[number];

/** The MCP tool that `mcp_tool` hooks call. It is not listed, so no model sees it. */
export const HOOK_TOOL = 'pair_hook';

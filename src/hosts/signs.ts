export const HOST_NAMES = ['claude', 'codex', 'gemini', 'copilot', 'vscode', 'cursor'] as const;

export type HostName = (typeof HOST_NAMES)[number];

/** How the sessions of one host are recognised. */
export interface HostSigns {
  /** The short name, after which its participants are named. */
  name: HostName;
  /** `clientInfo.name` of its MCP client. */
  client: RegExp;
  /** The path of its program or script. */
  program?: RegExp;
  /** Variables that are set in its shell. */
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
  /** Its shell and MCP calls show neither an id nor a process: see session-id.ts. */
  needsSessionIdLeft?: boolean;
  /** Its commands run in a login shell or a terminal, whose PATH a hook cannot know. */
  hasOwnShellPath?: boolean;
}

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
    pidVariable: 'VSCODE_PID',
    hasProcessPerSession: false,
    needsSessionIdLeft: true,
    hasOwnShellPath: true,
  },
  {
    name: 'vscode',
    client: /^(Visual Studio Code|Code - OSS|code-server|VSCodium)/,
    shellMarkers: ['COPILOT_AGENT'],
    pidVariable: 'VSCODE_PID',
    hasProcessPerSession: false,
    needsSessionIdLeft: true,
    hasOwnShellPath: true,
  },
];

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

/** The MCP tool that `mcp_tool` hooks call. It is not listed, so no model sees it. */
export const HOOK_TOOL = 'pair_hook';

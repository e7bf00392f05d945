import { claimCommands } from './commands/claims';
import { diffCommand } from './commands/diff';
import { navigationCommands } from './commands/navigation';
import { sayCommand } from './commands/say';
import { launcherUpkeep } from './launcher';
import { mcpServer } from './mcp-server';
import { messageToasts } from './message-toasts';
import type { Feature } from './pair';
import { windowPresence } from './presence';
import { TEAM_FEATURES } from './team/features';
import { terminalPath } from './terminal-path';
import { typingInClaims } from './typing';
import { boardView } from './views/board';
import { claimDecorations } from './views/decorations';
import { participantsView } from './views/participants';
import { statusBarItem } from './views/status-bar';

/** Everything that the extension adds. A feature only registers itself, and reads no file then. */
export const FEATURES: Feature[] = [
  claimDecorations,
  participantsView,
  boardView,
  statusBarItem,
  claimCommands,
  sayCommand,
  diffCommand,
  navigationCommands,
  typingInClaims,
  messageToasts,
  windowPresence,
  mcpServer,
  terminalPath,
  launcherUpkeep,
  ...TEAM_FEATURES,
];

import { branchCommands } from './commands/branches';
import { claimCommands } from './commands/claims';
import { diffCommand } from './commands/diff';
import { guardCommands } from './commands/guard';
import { navigationCommands } from './commands/navigation';
import { sayCommand } from './commands/say';
import { setupCommands } from './commands/setup';
import { terminalCommands } from './commands/terminals';
import { workCommands } from './commands/work';
import { lineComments } from './comments/comments';
import { registerJournalFiles } from './journal-files';
import { launcherUpkeep } from './launcher';
import { mcpServer } from './mcp-server';
import type { Feature } from './pair';
import { explorerActs, sourceControlActs } from './person/acts';
import { windowPresence } from './person/presence';
import { personsSaves } from './person/saves';
import { recording } from './recording';
import { teamwork } from './team/features';
import { terminalPath } from './terminal-path';
import { lossToasts } from './toasts/losses';
import { messageToasts } from './toasts/messages';
import { refusalToasts } from './toasts/refusals';
import { typingInClaims } from './typing';
import { boardView } from './views/board';
import { claimDecorations } from './views/decorations';
import { historyView } from './views/history';
import { lineMarks } from './views/line-marks';
import { participantsView } from './views/participants';
import { statusBarItem } from './views/status-bar';

/** Everything that the extension adds. A feature only registers itself, and reads no file then. */
export const FEATURES: Feature[] = [
  recording,
  registerJournalFiles,
  claimDecorations,
  lineMarks,
  participantsView,
  boardView,
  historyView,
  statusBarItem,
  claimCommands,
  sayCommand,
  diffCommand,
  navigationCommands,
  workCommands,
  branchCommands,
  guardCommands,
  setupCommands,
  terminalCommands,
  lineComments,
  typingInClaims,
  messageToasts,
  lossToasts,
  refusalToasts,
  personsSaves,
  explorerActs,
  sourceControlActs,
  windowPresence,
  mcpServer,
  terminalPath,
  launcherUpkeep,
  teamwork,
];

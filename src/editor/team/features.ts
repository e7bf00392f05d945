import type { Pair } from '../pair';
import { Agenda } from './agenda';
import { Background } from './background';
import { decisionFeatures } from './decisions';
import { addingCommands } from './memory/add';
import { Library } from './memory/library';
import { memoryLinks } from './memory/links';
import { searchCommand } from './memory/search';
import { upkeepCommands } from './memory/upkeep';
import { memoryView } from './memory/view';
import { syncFeatures } from './sync';
import { taskCommands } from './tasks/commands';
import { taskDocuments } from './tasks/documents';
import { reopenCommand } from './tasks/reopen';
import { startCommands } from './tasks/start';
import { Terminals } from './tasks/terminals';
import { taskToasts } from './tasks/toasts';
import { tasksView } from './tasks/view';

/** Tasks, decisions, memory and sync, which share their models. */
export function teamwork(pair: Pair): void {
  const background = new Background(pair);
  const agenda = new Agenda(pair);
  const terminals = new Terminals(pair);
  const library = new Library(pair, background);

  decisionFeatures(pair, agenda, background);
  tasksView(pair, agenda);
  taskCommands(pair);
  taskDocuments(pair, agenda);
  taskToasts(pair, agenda);
  startCommands(pair, terminals);
  reopenCommand(pair, terminals);
  memoryView(pair, library);
  searchCommand(pair, library);
  addingCommands(pair, library);
  upkeepCommands(pair, library);
  memoryLinks(pair, library);
  syncFeatures(pair, background);
}

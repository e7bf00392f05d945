import type { PanelDefinition } from '../panels/definition';
import { MemoryPanel } from './memory';
import { NeedsYouPanel } from './needs-you';
import { TasksPanel } from './tasks';

/** These come before everything else, and are hidden while empty. */
export const URGENT_PANELS: PanelDefinition[] = [
  { id: 'needs-you', place: 'side', Body: NeedsYouPanel },
  { id: 'tasks', place: 'side', Body: TasksPanel },
];

export const TEAM_PANELS: PanelDefinition[] = [{ id: 'memory', place: 'side', Body: MemoryPanel }];

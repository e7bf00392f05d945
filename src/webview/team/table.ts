import type { PanelDefinition } from '../panels/definition';
import { MemoryPanel } from './memory';
import { NeedsYouPanel } from './needs-you';
import { TasksPanel } from './tasks';

/** What waits for the person comes before everything else. */
export const URGENT_PANELS: PanelDefinition[] = [
  { id: 'needs-you', place: 'side', Body: NeedsYouPanel },
];

export const TEAM_PANELS: PanelDefinition[] = [
  { id: 'tasks', place: 'side', Body: TasksPanel },
  { id: 'memory', place: 'side', Body: MemoryPanel },
];

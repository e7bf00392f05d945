import type { FunctionComponent } from 'preact';
import { MemoryPanel } from '../team/memory';
import { NeedsYouPanel } from '../team/needs-you';
import { TasksPanel } from '../team/tasks';
import { BoardPanel } from './board';
import { ChangesPanel } from './changes';
import { CommitsPanel } from './commits';
import { ParticipantsPanel } from './participants';
import { TurnsPanel } from './turns';

interface PanelDefinition {
  id: string;
  /** Its column in the dashboard. */
  place: 'side' | 'wide';
  Body: FunctionComponent;
}

/** The dashboard shows all of these, in this order. A view of the editor names those it shows. */
export const PANELS: PanelDefinition[] = [
  { id: 'needs-you', place: 'side', Body: NeedsYouPanel },
  { id: 'tasks', place: 'side', Body: TasksPanel },
  { id: 'turns', place: 'side', Body: TurnsPanel },
  { id: 'participants', place: 'side', Body: ParticipantsPanel },
  { id: 'changes', place: 'side', Body: ChangesPanel },
  { id: 'memory', place: 'side', Body: MemoryPanel },
  { id: 'commits', place: 'side', Body: CommitsPanel },
  { id: 'board', place: 'wide', Body: BoardPanel },
];

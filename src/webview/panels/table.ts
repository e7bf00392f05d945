import type { FunctionComponent } from 'preact';
import { BoardPanel } from './board';
import { ChangesPanel } from './changes';
import { CommitsPanel } from './commits';
import { ParticipantsPanel } from './participants';

interface PanelDefinition {
  id: string;
  /** Its column in the dashboard. */
  place: 'side' | 'wide';
  Body: FunctionComponent;
}

/** The dashboard shows all of these, in this order. A view of the editor names those it shows. */
export const PANELS: PanelDefinition[] = [
  { id: 'participants', place: 'side', Body: ParticipantsPanel },
  { id: 'changes', place: 'side', Body: ChangesPanel },
  { id: 'commits', place: 'side', Body: CommitsPanel },
  { id: 'board', place: 'wide', Body: BoardPanel },
];

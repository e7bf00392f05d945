import { TEAM_PANELS, URGENT_PANELS } from '../team/table';
import { BoardPanel } from './board';
import { ChangesPanel } from './changes';
import { CommitsPanel } from './commits';
import type { PanelDefinition } from './definition';
import { ParticipantsPanel } from './participants';

/** The dashboard shows all of these, in this order. A view of the editor names those it shows. */
export const PANELS: PanelDefinition[] = [
  ...URGENT_PANELS,
  { id: 'participants', place: 'side', Body: ParticipantsPanel },
  { id: 'changes', place: 'side', Body: ChangesPanel },
  ...TEAM_PANELS,
  { id: 'commits', place: 'side', Body: CommitsPanel },
  { id: 'board', place: 'wide', Body: BoardPanel },
];

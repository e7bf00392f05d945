import type { FunctionComponent } from 'preact';

export interface PanelDefinition {
  id: string;
  /** Its column in the dashboard. */
  place: 'side' | 'wide';
  Body: FunctionComponent;
}

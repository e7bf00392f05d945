import {
  type Extension,
  OverviewRulerLane,
  type TextEditorDecorationType,
  ThemeColor,
  Uri,
  window,
} from 'vscode';
import type { Look } from '../../webview/looks';

export const UNKNOWN_LOOK: Look = { badge: '?', color: 'unknown' };

/** How one author's lines are drawn. */
export interface MarkStyle {
  /** A bar beside each line, and a mark in the overview ruler. */
  bar: TextEditorDecorationType;
  /** On a run's first line only, since an icon in the gutter takes the click that sets a breakpoint. */
  badge: TextEditorDecorationType;
}

export function createMarkStyle(
  { badge, color }: Look,
  { packageJSON }: Extension<unknown>,
): MarkStyle {
  const themed = new ThemeColor(`pair.${color}`);
  // An image cannot use a theme's colour, so it has that colour's defaults.
  const colors: { id: string; defaults: Record<string, string> }[] = packageJSON.contributes.colors;
  const defaults = colors.find(({ id }) => id === `pair.${color}`)?.defaults;
  return {
    bar: window.createTextEditorDecorationType({
      isWholeLine: true,
      borderColor: themed,
      borderStyle: 'solid',
      borderWidth: '0 0 0 2px',
      overviewRulerColor: themed,
      overviewRulerLane: OverviewRulerLane.Center,
    }),
    badge: window.createTextEditorDecorationType({
      gutterIconSize: 'contain',
      dark: { gutterIconPath: badgeImage(badge, defaults?.dark, '#000') },
      light: { gutterIconPath: badgeImage(badge, defaults?.light, '#fff') },
    }),
  };
}

/** A badge holds only letters, digits or a question mark, so it needs no escaping. */
function badgeImage(badge: string, fill: string | undefined, ink: string): Uri {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 18 18">
    <rect y="2" width="18" height="14" rx="3" fill="${fill}"/>
    <text x="9" y="12.5" text-anchor="middle" font-family="sans-serif" font-size="9.5"
      font-weight="bold" fill="${ink}">${badge}</text>
  </svg>`;
  return Uri.parse(`data:image/svg+xml;base64,${Buffer.from(svg).toString('base64')}`);
}

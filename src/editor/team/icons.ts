import { ThemeColor, ThemeIcon } from 'vscode';
import type { Mark } from '../../webview/team/task-words';

const TONE_COLORS = {
  good: 'charts.green',
  caution: 'list.warningForeground',
  bad: 'list.errorForeground',
};

export function iconOf({ icon, tone }: Omit<Mark, 'text'>): ThemeIcon {
  return new ThemeIcon(icon, tone && new ThemeColor(TONE_COLORS[tone]));
}

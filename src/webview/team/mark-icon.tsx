import { Icon } from '../parts/icon';
import type { Mark } from './task-words';

export function MarkIcon({ icon, tone }: Omit<Mark, 'text'>) {
  return (
    <span class="mark" data-tone={tone}>
      <Icon name={icon} />
    </span>
  );
}

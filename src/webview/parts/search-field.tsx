import { Icon } from './icon';

interface SearchProps {
  label: string;
  placeholder?: string;
  icon?: string;
  value: string;
  onInput(value: string): void;
}

export function SearchField(props: SearchProps) {
  const { label, placeholder = label, icon = 'search', value, onInput } = props;
  return (
    <label class="filter field">
      <Icon name={icon} />
      <input
        type="search"
        value={value}
        placeholder={placeholder}
        aria-label={label}
        onInput={({ currentTarget }) => onInput(currentTarget.value)}
      />
    </label>
  );
}

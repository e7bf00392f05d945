interface Option {
  name: string;
  value: 'none' | 'required' | 'attached';
}

export interface Arguments {
  has(...names: string[]): boolean;
  /** Undefined when neither the option nor its `--no-` form was given. */
  choice(name: string): boolean | undefined;
  value(name: string): string | undefined;
  values(name: string): string[];
  operands: string[];
  /** How many operands came before `--`. Absent without one. */
  dashesAt?: number;
  /** The options that the syntax does not list. */
  strangers: string[];
}

/**
 * A reader of options as getopt and git take them: bundled, abbreviated, negated and in any place.
 * `util.parseArgs` knows neither abbreviations nor optional values.
 *
 * In the syntax, `m|message=` takes a value and `S|gpg-sign?` takes one only when it is attached.
 * An option is known by its last name.
 */
export function optionReader(syntax: string, { stopsAtOperand = false } = {}) {
  let table: Map<string, Option> | undefined;
  return (args: readonly string[]): Arguments => {
    table ??= toTable(syntax);
    return new Scan(table, args, stopsAtOperand);
  };
}

function toTable(syntax: string): Map<string, Option> {
  const table = new Map<string, Option>();
  for (const entry of syntax.match(/\S+/g) ?? []) {
    const names = entry.replace(/[=?]$/, '').split('|');
    const optional = entry.endsWith('?') ? 'attached' : 'none';
    const value = entry.endsWith('=') ? 'required' : optional;
    for (const name of names) table.set(name, { name: names.at(-1) ?? name, value });
  }
  return table;
}

class Scan implements Arguments {
  operands: string[] = [];
  strangers: string[] = [];
  dashesAt?: number;
  private readonly given = new Map<string, string[] | false>();
  private readonly table: Map<string, Option>;
  private readonly rest: ArrayIterator<string>;

  constructor(table: Map<string, Option>, args: readonly string[], stopsAtOperand: boolean) {
    this.table = table;
    this.rest = args.values();
    for (const arg of this.rest) {
      if (arg === '--') {
        this.dashesAt = this.operands.length;
        this.operands = [...this.operands, ...this.rest];
      } else if (arg.startsWith('--')) this.readLong(arg);
      else if (arg.startsWith('-') && arg !== '-') this.readBundle(arg);
      else if (stopsAtOperand) this.operands = [arg, ...this.rest];
      else this.operands.push(arg);
    }
  }

  has(...names: string[]): boolean {
    return names.some((name) => this.choice(name));
  }

  choice(name: string): boolean | undefined {
    const given = this.given.get(name);
    return given && true;
  }

  value(name: string): string | undefined {
    return this.values(name).at(-1);
  }

  values(name: string): string[] {
    return this.given.get(name) || [];
  }

  private readLong(arg: string): void {
    const equals = arg.indexOf('=');
    const name = arg.slice(2, equals < 0 ? undefined : equals);
    const option = this.longOption(name);
    const negated = name.startsWith('no-') ? this.longOption(name.slice(3)) : undefined;
    if (option) this.add(option, equals < 0 ? undefined : arg.slice(equals + 1));
    else if (negated) this.given.set(negated.name, false);
    else this.strangers.push(arg);
  }

  private longOption(typed: string): Option | undefined {
    if (typed.length > 1 && this.table.has(typed)) return this.table.get(typed);
    return [...this.table].find(([name]) => name.length > 1 && name.startsWith(typed))?.[1];
  }

  private readBundle(arg: string): void {
    for (let index = 1; index < arg.length; index++) {
      const option = this.table.get(arg.charAt(index));
      if (!option) this.strangers.push(`-${arg.charAt(index)}`);
      else if (option.value === 'none') this.add(option, undefined);
      else {
        this.add(option, arg.slice(index + 1) || undefined);
        return;
      }
    }
  }

  private add(option: Option, attached: string | undefined): void {
    const value = attached ?? (option.value === 'required' ? this.rest.next().value : '');
    const values = this.values(option.name);
    values.push(value ?? '');
    this.given.set(option.name, values);
  }
}

export type Setting = [key: string, value: string];

export function settingNamed(settings: Setting[], name: string): string | undefined {
  return settings.findLast(([key]) => key === name)?.[1];
}

/** A boolean setting, as git reads one. */
export function isOn(settings: Setting[], name: string, fallback = false): boolean {
  const value = settingNamed(settings, name);
  return value === undefined ? fallback : !/^(false|no|off|0|)$/i.test(value);
}

/** The variables that add these settings to those in `env`. Unlike `-c`, they take any key. */
export function asVariables(env: NodeJS.ProcessEnv, settings: Setting[]): Record<string, string> {
  const first = Number(env.GIT_CONFIG_COUNT) || 0;
  const variables = settings.flatMap(([key, value], at) => [
    [`GIT_CONFIG_KEY_${first + at}`, key],
    [`GIT_CONFIG_VALUE_${first + at}`, value],
  ]);
  return { ...Object.fromEntries(variables), GIT_CONFIG_COUNT: String(first + settings.length) };
}

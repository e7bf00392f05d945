let translations: Record<string, string> = {};

export function setTranslations(bundle: Record<string, string>): void {
  translations = bundle;
}

/** Works like `vscode.l10n.t`, on the same bundle. */
export function t(message: string, ...values: (string | number)[]): string {
  return translated(message).replace(/\{(\d+)\}/g, (mark, index) => String(values[index] ?? mark));
}

/** For fixed words of core's, which `translations.test.ts` must list. */
export function translated(english: string): string {
  return (Object.hasOwn(translations, english) ? translations[english] : undefined) ?? english;
}

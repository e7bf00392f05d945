let translations: Record<string, string> = {};

export function setTranslations(bundle: Record<string, string>): void {
  translations = bundle;
}

/** Works like `vscode.l10n.t`, on the same bundle. */
export function t(message: string, ...values: (string | number)[]): string {
  const text = Object.hasOwn(translations, message) ? translations[message] : undefined;
  return (text ?? message).replace(/\{(\d+)\}/g, (mark, index) => String(values[index] ?? mark));
}

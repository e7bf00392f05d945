import simplifiedChinese from '../../l10n/bundle.l10n.zh-cn.json';

export interface Language {
  tag: string;
  /** The tags by which a browser asks for it. */
  asked: RegExp;
  bundle: Record<string, string>;
}

const ENGLISH: Language = { tag: 'en', asked: /^en\b/i, bundle: {} };
const LANGUAGES: Language[] = [
  ENGLISH,
  { tag: 'zh-CN', asked: /^zh($|-(cn|sg|hans)\b)/i, bundle: simplifiedChinese },
];

/** The first in an Accept-Language header that Pair has. Browsers list the most wanted first. */
export function languageFor(accepted = ''): Language {
  const tags = accepted.split(',').map((entry) => entry.replace(/;.*/, '').trim());
  return tags.flatMap((tag) => LANGUAGES.filter(({ asked }) => asked.test(tag)))[0] ?? ENGLISH;
}

import type { Kind } from '../../core/memory/entries/format';
import { t } from '../l10n';

export function kindWords(kind: Kind): { icon: string; one: string; many: string; use: string } {
  return {
    lesson: {
      icon: 'lightbulb',
      one: t('Lesson'),
      many: t('Lessons'),
      use: t('Something learned. Agents hear of it at its paths.'),
    },
    rule: {
      icon: 'law',
      one: t('Rule'),
      many: t('Rules'),
      use: t('Something to keep to. Agents hear of it at its paths.'),
    },
    rationale: {
      icon: 'milestone',
      one: t('Rationale'),
      many: t('Rationales'),
      use: t('Why something is as it is'),
    },
    hub: {
      icon: 'type-hierarchy',
      one: t('Hub'),
      many: t('Hubs'),
      use: t('A page of links to other entries'),
    },
    fact: { icon: 'note', one: t('Fact'), many: t('Facts'), use: t('Anything else') },
  }[kind];
}

import { someOf } from '../../core/base/format';
import { oneLine, word } from '../../core/base/safe-text';
import { SETUP_NAMES } from '../signs';
import type { HostReport, SetupChange, SetupReport } from './apply';
import type { Diagnosis } from './diagnose';

const LEVEL_LABELS = { ok: 'ok     ', note: 'note   ', problem: 'PROBLEM' };

export function setupText(report: SetupReport): string {
  const { hosts, isDryRun } = report;
  const ofHosts = new Set(hosts.flatMap(({ changes }) => changes.map(({ file }) => file)));
  const own = report.changes.filter(({ file }) => !ofHosts.has(file));
  const blocks = hosts.map((host) => hostLines(host, report));
  if (own.length > 0) blocks.push(['Pair', ...own.map((change) => changeLine(change, isDryRun))]);
  blocks.push([closingLine(report)]);
  return blocks.map((lines) => lines.map(oneLine).join('\n  ')).join('\n\n');
}

function hostLines(host: HostReport, { isDryRun, isRemoval }: SetupReport): string[] {
  const { title, isFromDocs, changes, notes, problems, steps, toRestart } = host;
  const isInPlace = !isRemoval && changes.length + problems.length === 0;
  return [
    isFromDocs && !isRemoval ? `${title} (from its documentation; not tested)` : title,
    ...(isInPlace ? ['already wired'] : changes.map((change) => changeLine(change, isDryRun))),
    ...notes.map((note) => `Note: ${note}`),
    ...problems.map((problem) => `Problem: ${problem}`),
    ...steps.map((step) => `Your step: ${step}`),
    ...(toRestart.length > 0 ? [`Your step: Restart ${someOf(toRestart)}.`] : []),
  ];
}

function changeLine({ file, action }: SetupChange, isDryRun: boolean): string {
  return `${isDryRun ? `would ${action}` : `${action}d`} ${word(file)}`;
}

function closingLine({ hosts, changes, isDryRun, isRemoval }: SetupReport): string {
  if (hosts.length + changes.length === 0 && isRemoval)
    return 'Pair is not wired into any host here.';
  if (hosts.length === 0 && !isRemoval)
    return `No host was found. Name one: pair setup ${SETUP_NAMES.join('|')}`;
  if (isDryRun) return 'This was a dry run. Nothing was changed.';
  if (hosts.some(({ problems }) => problems.length > 0)) {
    return 'Not everything could be done. Fix the problems above, and run this again.';
  }
  if (changes.length === 0) return 'Nothing needed changing.';
  const changed = hosts.filter((host) => host.changes.length > 0).map(({ title }) => title);
  const restart =
    changed.length > 0 ? `Restart the sessions that are open here (${changed.join(', ')}). ` : '';
  if (!isRemoval) {
    return `${restart}After an agent's first prompt, pair doctor shows whether its hooks fire.`;
  }
  const meanwhile =
    changed.length > 0 ? 'Until then they keep the hooks that they have loaded. ' : '';
  return `${restart}${meanwhile}The journal and .pair/ were kept.`;
}

export function diagnosisText({ findings }: Diagnosis): string {
  const margin = ' '.repeat(LEVEL_LABELS.ok.length);
  return findings
    .flatMap(({ level, subject, message, fix }) => [
      `${LEVEL_LABELS[level]}  ${subject}: ${message}`,
      ...(fix === undefined ? [] : [`${margin}  Fix: ${fix}`]),
    ])
    .map(oneLine)
    .join('\n');
}

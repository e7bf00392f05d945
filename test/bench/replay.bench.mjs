// Replays a project's real commits as agents' edits in one checkout, and judges every order of
// commit and of undo. REPLAY_KEEP names a folder for the cases that went wrong.
import { resolve } from 'node:path';
import { withCheckout } from './replay/checkout.mjs';
import { interleavedEdits, weave, wholeFileEdits } from './replay/edits.mjs';
import { pickRuns } from './replay/history.mjs';
import { judgeRun } from './replay/judge.mjs';
import { syntaxChecker } from './replay/syntax.mjs';
import { Tally } from './replay/tally.mjs';

const MODES = { whole: wholeFileEdits, interleaved: interleavedEdits };

/** What is counted, its label, and the percentage that is allowed. A result is a file after a step. */
const ROWS = [
  ['unparsable', 'Unparsable results', 0],
  ['wrong-apart', 'Wrong results where authors are apart', 0],
  ['wrong-overlap', 'Wrong results where authors overlap', 1],
  ['wrong-overlap-commit', '… of a commit'],
  ['wrong-overlap-undo', '… of an undo'],
  ['wrong-in-merge', '… where the oracle has a result'],
  ['wrong-in-conflict', '… where the oracle conflicts'],
  ['result-in-conflict', 'Results given although the oracle conflicts'],
  ['left-over-commit', 'HEAD is not the working tree after all commits', 0],
  ['left-over-undo', 'The tree is not clean after all undos', 0],
  ['refusal', 'Refused edits'],
  ['false-refusal', 'Falsely refused edits', 0],
  ['real-order-stop', 'Stops in the real order', 1],
  ['real-order-stop-for-name', '… for a name'],
  ['needless-stop', 'Stops in other orders, where the oracle merges', 5],
  ['needless-stop-for-name', '… for a name'],
  ['right-stop', 'Stops where the oracle conflicts or breaks the syntax'],
  ['side-effect', 'Steps and stops that change what they must leave alone', 0],
  ['failure', 'Steps that fail with another error', 0],
];

export default async function replay({ repo, runs = 60, report }) {
  if (!repo) return report({ work: 'Replayed history', measured: 'not measured: give --repo' });
  const keep = process.env.REPLAY_KEEP;
  const tallies = Object.fromEntries(Object.keys(MODES).map((mode) => [mode, new Tally(keep)]));
  const played = [];

  await withCheckout(async (checkout) => {
    const { env } = checkout.scratch;
    const parses = syntaxChecker(env);
    for (const picked of pickRuns(resolve(repo), runs, env)) {
      const run = { ...picked, files: picked.files.map((file) => ({ ...file, ...weave(file) })) };
      for (const [mode, editsOf] of Object.entries(MODES)) {
        await judgeRun({ checkout, tally: tallies[mode], parses, run, mode }, editsOf(run));
      }
      played.push(run);
    }
  });

  report({ work: 'Replayed history', measured: describe(played) });
  for (const row of ROWS) report(figure(tallies, row));
}

function describe(runs) {
  const files = runs.flatMap((run) => run.files);
  const shared = files.filter(({ versions }) => versions.length > 2);
  return [
    `${runs.length} runs`,
    `${runs.flatMap(({ commits }) => commits).length} commits`,
    `${files.length} files`,
    `${shared.length} of them shared`,
    `${shared.filter(({ isApart }) => !isApart).length} with overlap`,
  ].join(', ');
}

function figure(tallies, [kind, work, allowed]) {
  const counts = Object.entries(tallies).map(([mode, tally]) => ({ mode, ...tally.of(kind) }));
  const sum = (field) => counts.reduce((total, each) => total + each[field], 0);
  if (sum('checked') === 0) return { work, measured: 'no case' };

  const percent = (100 * sum('found')) / sum('checked');
  const byMode = counts.map(({ mode, found }) => `${found} ${mode}`).join(', ');
  const share = sum('found') > 0 ? ` (${percent.toFixed(1)}%): ${byMode}` : '';
  const measured = `${sum('found')} of ${sum('checked')}${share}`;
  if (allowed === undefined) return { work, measured };
  return { work, measured, target: allowed > 0 ? `≤ ${allowed}%` : '0', met: percent <= allowed };
}

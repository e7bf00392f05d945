import { expect, test } from 'vitest';
import { letMinutesPass, twoAgents } from '../support/guarded';
import { expectVerdicts } from '../support/rulings';
import { commands } from '../support/shell';

test("each step is judged where those before it leave HEAD, over a peer's commit", async () => {
  const { a, b } = await twoAgents();
  await a.shell('git add -A && git commit -qm theirs');
  await expectVerdicts(b, { refuse: ['pair commit -m nothing; git commit --amend -m x'] });

  await b.edit('src/b.js', '1', '2');
  await expectVerdicts(b, {
    refuse: commands`
      git reset --soft HEAD~1 && pair commit -m x
      git commit --amend -m x; pair commit -m y
      pair commit -m x && git reset --soft HEAD~2
      git commit -am x && git reset --soft main^^
      pair commit -m x && git reset --soft @~ && git commit --amend -m y
      git commit -am x && git commit --amend -m y && git reset HEAD^ && git reset HEAD^
      ./check || pair commit -m x; git commit --amend -m y
      git switch side && git switch main && git commit --amend -m x
      git checkout -B main HEAD~1
    `,
    allow: commands`
      pair commit -m x && git commit --amend -m y
      pair commit -m x && git reset --soft HEAD~1
      git commit -am x && git reset --soft HEAD^ && pair commit -m y
      git switch side && git commit --amend -m x
    `,
  });
});

test("a peer's commit stays its own, however much has been said since", async () => {
  const { a, b } = await twoAgents();
  await a.pair('commit', { message: 'theirs' });
  letMinutesPass(1);
  for (let said = 0; said < 160; said++) await b.pair('say', { text: 'word '.repeat(700) });
  await expectVerdicts(b, { refuse: ['git commit --amend -m x', 'git reset HEAD~'] });
  expect((await a.pair('commit', { amend: true, message: 'better' })).status).toBe(0);
});

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readGitStatus } from '../../src/core/git/status';
import { impactOf } from '../../src/core/shell/impact';
import { isResolved, placeOf } from '../../src/core/shell/model/reading';
import { readPowerShell } from '../../src/core/shell/powershell/read';
import { scratchRepo } from '../support/fixtures';
import { commands } from '../support/shell';

const FILES = ['a.txt', 'b.txt', "it's $1.txt", 'src/a.js', 'src/B.JS', 'app/[id]/page.tsx'];

/** Each row is a command, and after `→` what PowerShell 7.6 does to the files. `?` is an unknown part. */
const WRITES = commands`
  Set-Content a.txt x → overwrite a.txt
  set-content -Val 'x' -Pat .\src\a.js -NoNew -Enc utf8 → overwrite src/a.js
  Set-Content -Value x a.txt, b.txt → overwrite a.txt, overwrite b.txt
  Set-Content -Path:a.txt -Value:x → overwrite a.txt
  Set-Content 'it''s $1.txt' x → overwrite it's $1.txt
  Set-Content "it's \`$1.txt" x → overwrite it's $1.txt
  Set-Content -LiteralPath app/[id]/page.tsx -Value x → overwrite app/[id]/page.tsx
  @'⏎Remove-Item b.txt ' "⏎'@ | Set-Content a.txt → overwrite a.txt
  @"⏎"quoted" $(Remove-Item b.txt)⏎"@ | Out-File -FilePath a.txt → discard b.txt, overwrite a.txt
  Add-Content a.txt x; ac b.txt x → edit a.txt, edit b.txt
  'x' | Out-File a.txt -App → edit a.txt
  'x' | Out-File a.txt -NoClobber →
  'x' | Tee-Object a.txt | Out-Null → overwrite a.txt
  Clear-Content src/*.js → overwrite src/B.JS, overwrite src/a.js
  echo x > a.txt; "x">>b.txt → overwrite a.txt, edit b.txt
  git status *> 'new file.log' → overwrite new file.log
  (Get-Content a.txt) -replace 'a', 'b' | Set-Content a.txt → edit a.txt
  (gc a.txt -Raw).Replace('a', "b") | Out-File .\a.txt → edit a.txt
  (gc a.txt) | % { $_ + '!' } > a.txt → edit a.txt
  $p = 'a.txt'⏎$c = gc $p -Raw⏎$c += 'x'⏎Set-Content -Path $p -Value $c → edit a.txt
  gc a.txt | select -First 1 > t; mv t a.txt -Force → overwrite t, edit a.txt, move t
  (gc a.txt) -replace 'a', 'b' > a.txt → overwrite a.txt
  $c = gc a.txt; $c -replace 'a', 'b' > a.txt → edit a.txt
  Get-Content a.txt > a.txt → overwrite a.txt
  Get-Content b.txt | Set-Content a.txt → overwrite a.txt
  New-Item a.txt -ItemType File →
  New-Item a.txt -ItemType File -Force → overwrite a.txt
  ni -Path src -Name c.js → overwrite src/c.js
  New-Item -Type Directory -Force out | Out-Null; Copy-Item a.txt out → overwrite out/a.txt
  Copy-Item a.txt b.txt → overwrite b.txt
  copy -Dest . src\a.js → overwrite a.js
  Copy-Item src lib -Recurse → overwrite lib
  Move-Item a.txt b.txt →
  Move-Item a.txt b.txt -Force → overwrite b.txt, move a.txt
  move *.js -Destination src → ?
  mi a.txt, b.txt src → overwrite src/a.txt, move a.txt, overwrite src/b.txt, move b.txt
  Rename-Item src\a.js c.js → overwrite src/c.js, move src/a.js
  Remove-Item -Path src -Recurse -Force -ErrorAction SilentlyContinue → discard src
  rd src -r -Confirm:$false → discard src
  del a.txt, \`⏎  b.txt # and src → discard a.txt, discard b.txt
  Remove-Item src -Recurse:$false →
  Remove-Item a.txt -WhatIf:$false → discard a.txt
  $d = "src"; ri "$d\a.js", $d/B.JS → discard src/a.js, discard src/B.JS
  ri (Join-Path $PWD a.txt) → discard a.txt
  ri @('a.txt', 'b.txt') → discard a.txt, discard b.txt
  Set-Location src; Remove-Item a.js → discard src/a.js
  cd missing; del a.txt → discard a.txt
  cd missing && del a.txt →
  cd missing || del a.txt → discard a.txt, ?
  pushd src; popd; del a.txt → discard a.txt
  if (Test-Path a.txt) { del a.txt } del b.txt → discard a.txt, discard b.txt, ?
  $out = git rm -q a.txt 2>$null → discard a.txt
  cd src && & git rm -q a.js → discard src/a.js
  $p = 'b.txt'; $script:P = 'a.txt'; del $p → discard a.txt
  Set-Content a.txt @'⏎'@; del b.txt → overwrite a.txt, discard b.txt
  pwsh -NoProfile -Command "del a.txt" → discard a.txt, ?
  rm -rf src → discard src, ?
  Remove-Item app/[id]/page.tsx → ?
  Remove-Item * -Include *.txt → ?
  Get-ChildItem *.txt | Remove-Item → ?
  Get-ChildItem *.txt | ForEach-Object Delete → ?
  foreach ($f in 'a.txt', 'b.txt') { Remove-Item $f } → ?
  $p = 'b.txt'; if (1) { $p = 'a.txt' }; del $p → ?
  $o = @{ Path = 'a.txt' }; Remove-Item @o → ?
  (Get-Item a.txt).Delete() → ?
  [IO.File]::WriteAllText("$PWD/a.txt", 'x') → ?
  set p a.txt → ?
  $a, $b = git rm -q a.txt → ?
  Remove-Item ‘a.txt’ → ?
  Invoke-Expression 'del a.txt' → ?
`.map((row) => row.split(/ →\s*/));

const READS = commands`
  Get-Content -Path src\a.js -TotalCount 20
  Get-Content a.txt | Select-Object -Skip 1 -First 40
  $lines = Get-Content a.txt; $lines[0..5] -join "\`n"
  $i=0; gc a.txt | ForEach-Object { $i++; '{0,4}: {1}' -f $i, $_.Trim() }
  for ($i = 0; $i -lt 3; $i++) { Write-Host "line $($i + 1)" }
  Get-ChildItem -Recurse -Filter *.js | Where-Object { $_.Length -gt 0 } | Format-Table Name
  ls | select Name, @{ n = 'KB'; e = { [math]::Round($_.Length / 1KB) } }
  Select-String -Path src/*.js -Pattern 'Remove-Item a.txt; x > b.txt'
  if (Test-Path a.txt) { 'yes' } else { 'no' }
  (Get-Content a.txt | Measure-Object -Line).Lines
  [Console]::OutputEncoding = [Text.Encoding]::UTF8; git status --short 2>&1 | Out-String
  git log -1 --format="%h %s" > $null
  Remove-Item src -Recurse -WhatIf
  <# del a.txt #> pwd # del b.txt
`;

function someRepo() {
  return scratchRepo(Object.fromEntries(FILES.map((path) => [path, `${path}\n`])));
}

const read = (scratch, command) =>
  readPowerShell(command, { cwd: scratch.root, home: scratch.home });

describe('a PowerShell command', () => {
  test('has the effects that running it has', async () => {
    const scratch = someRepo();
    const statusOf = (repo) => readGitStatus(repo, { untracked: 'all' });
    for (const [command, expected] of WRITES) {
      const { effects, unknowns } = await impactOf(read(scratch, command), { statusOf });
      const found = effects.map(({ action, path }) => `${action} ${path}`);
      const told = [...found, ...(unknowns.length > 0 ? ['?'] : [])];
      expect.soft(told.toSorted(), command).toEqual(expected.split(', ').filter(Boolean).sort());
    }
  });

  test('that only reads is known to', () => {
    const scratch = someRepo();
    for (const command of READS) {
      expect.soft(read(scratch, command), command).toMatchObject({ unknowns: [], steps: [] });
    }
  });

  test('shows its calls of Pair, however they are spelled', () => {
    const scratch = someRepo();
    const text = String.raw`pair pause; PAIR.cmd pause; & 'C:\Users\A B\pair\bin\pair.cmd' pause`;
    expect(read(scratch, text).pairCommands).toEqual(['pause', 'pause', 'pause']);
  });

  test('of any text gives a reading whose paths are resolved', () => {
    const scratch = someRepo();
    const pieces = [...WRITES.map(([command]) => command), ...READS].join(' ').split(/\b/);
    const texts = fc.array(fc.constantFrom(...new Set(pieces)), { maxLength: 30 });
    fc.assert(
      fc.property(texts, (words) =>
        read(scratch, words.join('')).steps.every((step) => isResolved(placeOf(step))),
      ),
      { seed: 1, numRuns: 2000 },
    );
  });

  test.each(['(', '{', '"$(', 'a,', '$a=', '"`n', "''", '\n', ' ', ')', 'a', '$a.', 'a|', '*'])(
    'that repeats %j without end is still read',
    (piece) => {
      const scratch = someRepo();
      expect(read(scratch, `del a.txt; ${piece.repeat(6e5)}; make`).isReadOnly).toBe(false);
    },
  );
});

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readCommand } from '../../src/core/shell/bash/read';
import { commands } from '../support/shell';

const read = (command) => readCommand(command, { cwd: import.meta.dirname, home: '/home/me' });

describe('a command that only reads', () => {
  test.each(commands`
    ls -la src/*.ts | head -5 && cat README.md 2>/dev/null
    grep -rn "rm -rf" . | sort -k2 | uniq -c >&2
    git stash list; git log --grep="reset --hard"; git -C .. diff --stat
    git branch -a && git remote -v && git worktree list && git reset --help
    sed -n '10,20p' a; sed -e 's/a/new word/g' -e '/^ *e$/d' a
    awk -F: '$3 > 100 { print $1 }' a
    find . -name '*.ts' -mtime -1 -exec grep -l x {} +
    git ls-files | xargs wc -l
    for f in $(ls); do echo "$f"; done
    while read -r line; do echo "$line"; done < a
    cd "$SOMEWHERE" && pwd; export A=1; command -v rm; node --version
    cat <<'END'⏎$(rm a)⏎END
    apply_patch <<'END'⏎*** Begin Patch⏎*** End Patch⏎END
    diff <(sort a) <(sort b); [[ -n $x ]] && (( 1 > 0 ))
    sleep 5 &
    curl -sS -o /dev/null http://localhost:3000; gh pr view 1
    wipe() { rm -rf src; }
  `)('%s', (command) => {
    expect(read(command)).toMatchObject({ isReadOnly: true, runsInBackground: false });
  });
});

describe('a command of unknown effect', () => {
  test.each(commands`
    npm test
    ./scripts/ls
    bash build.sh
    . ./env.sh
    curl -s http://localhost/x | sh
    $EDITOR a
    rm "$file"
    echo x > $(date +%s).txt
    cd "$dir" && rm a
    if grep -q x a; then cd ..; fi; rm a
    d=a; while true; do rm "$d"; d=$(date); done
    git ls-files -m | xargs rm
    find . -mtime +1 -delete
    sed -n 'w out' a
    sed 's/a/b/w out' a
    sed 's/a/b/e' a
    awk '{ print > "out" }' a
    awk 'BEGIN { system("rm a") }'
    perl -e 'unlink "a"'
    rg --pre ./x y
    curl -O http://localhost/x
    rsync -a --exclude x a/ b/
    git --git-dir=/elsewhere/.git reset --hard
    GIT_INDEX_FILE=x git add -A
    ls $(make) ; echo \${x:-$(make)}
    [[ $(make) ]]
    echo 'never closed
  `)('%s', (command) => {
    const { isReadOnly, unknowns } = read(command);
    expect(isReadOnly).toBe(false);
    expect(unknowns).not.toEqual([]);
  });

  test('still tells the steps that are known', () => {
    const { steps, unknowns } = read('npm test; rm "$x" ~/a\nif');
    expect(steps).toMatchObject([{ kind: 'remove', path: '/home/me/a' }]);
    expect(unknowns).toContain('npm');
  });
});

test.each(commands`
  npm run dev &
  (sleep 9; rm a) & echo started
  nohup ./server
  setsid -f make
  bash -c 'make &'
`)('%s goes on in the background', (command) => {
  expect(read(command).runsInBackground).toBe(true);
});

describe('calls of Pair', () => {
  test.each(commands`
    pair pause
    pair --json --repo . --agent=x pause
    ~/.local/share/pair/bin/pair pause
    sh ~/.local/share/pair/bin/pair pause
    /usr/bin/node "/some where/dist/pair.js" pause
    npx -y pair@latest pause
    npm exec pair -- pause
    p=pair; env -u CLAUDECODE bash -c "$p pau''se"
  `)('%s', (command) => {
    expect(read(command)).toMatchObject({ pairCommands: ['pause'], unknowns: [] });
  });

  test('what pair check runs has no effect here', () => {
    expect(read('cd / && pair check -- rm -rf src')).toMatchObject({
      pairCommands: ['check'],
      steps: [],
      unknowns: [],
    });
  });
});

describe('bounds', () => {
  test.each(
    Object.entries({
      'a huge command': `echo ${'x'.repeat(3_000_000)}`,
      'many commands': 'rm a;'.repeat(100_000),
      'deep subshells': `${'( '.repeat(5000)}rm a${' )'.repeat(5000)}`,
      'deep substitutions': `${'echo $('.repeat(5000)}rm a${')'.repeat(5000)}`,
      'deep wrappers': `${'env '.repeat(5000)}rm a`,
      'deep loops': `${'for a in 1 2 3; do '.repeat(30)}rm a${'; done'.repeat(30)}`,
      'a deep find': `find . ${'! '.repeat(30_000)} -delete`,
      'a brace bomb': `rm ${'{a,b}'.repeat(40)}`,
      'a range bomb': 'rm {1..999999999999}',
      'a glob bomb': `rm ${'../*/'.repeat(30)}x`,
      'a long glob': `rm ${'*a'.repeat(2000)}`,
      'a doubling variable': `a=xx; ${'a=$a$a; '.repeat(60)} rm $a`,
      'unclosed substitutions': `echo ${'$('.repeat(200_000)}`,
      'a long path': `rm ${'a/'.repeat(200_000)}`,
      'a slow trim': `a=${'x'.repeat(1000)}; echo \${a%%*${'x'.repeat(500)}y}`,
      'a fork bomb': 'f() { f | f & }; f',
      'an endless eval': `a='eval "$a"'; eval "$a"`,
      'a long sed script': `sed '${'\\/'.repeat(200_000)}' a`,
    }),
  )('%s is unknown', (_, command) => {
    expect(read(command).unknowns).not.toEqual([]);
  });

  test('any text gives a reading whose paths are all resolved', () => {
    const pieces = fc.constantFrom(
      ...`rm cp mv cd git find xargs sed printf echo cat eval env for in do done if then fi case esac
        while f() reset -exec -name -delete -rf -i -c -- a ../ . * ? [ ] [[ ]] { } {a,b} {1..3} , ( )
        $( $(( \${ \${a% $a a= ~ " ' \` \\ ; ;; & && || | > >> < << <<- <<< <( 2>&1 # ! %s`.split(
        /\s+/,
      ),
      ...['bash -c', '\n', '\0', 'é', '\ud800'],
    );
    const words = fc.array(fc.tuple(pieces, fc.constantFrom(' ', ' ', '')), { maxLength: 30 });
    const property = fc.property(words, (pairs) => {
      const reading = read(pairs.flat().join(''));
      const paths = reading.steps.map((step) => step.path ?? step.target ?? step.folder);
      expect(paths.join()).not.toContain('\0');
      expect(reading.isReadOnly).toBe(paths.length + reading.unknowns.length === 0);
    });
    fc.assert(property, { seed: 7, numRuns: Number(process.env.FUZZ_RUNS ?? 5000) });
  });
});

import { spawnSync } from 'node:child_process';
import { cpSync, lstatSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { findRepo } from '../../src/core/base/repo';
import { type GitStatus, readGitStatus } from '../../src/core/git/status';
import { Scratch } from '../support/scratch.mjs';
import { commands, foresee } from '../support/shell';

// Each command is foreseen, then really run on a copy of one checkout, and the two are compared.

const CLEAN = ['src/clean.js', 'docs/guide.md', '.gitignore'];
const UNCOMMITTED = [
  ...['src/a.js', 'src/staged.js', 'src/both.js', 'src/gone.js', 'src/added.js', 'src/new.js'],
  ...['lib/[id].js', 'lib/i.js', 'lib/deep/x y.txt', 'fresh/one.js', 'top.txt'],
];

let scratch: Scratch;
let status: GitStatus;
let before: Record<string, string | undefined>;

beforeAll(async () => {
  scratch = new Scratch(null);
  rmSync(scratch.path('.git/hooks'), { recursive: true, force: true });
  const tracked = [...CLEAN, ...UNCOMMITTED].filter((path) => !/added|new|fresh/.test(path));
  const versions = (paths, name) =>
    Object.fromEntries(paths.map((path) => [path, `${name} ${path}\n`]));
  symlinkSync('src/a.js', scratch.path('file-link'));
  symlinkSync('lib', scratch.path('folder-link'));
  scratch.commit({ ...versions(tracked, 'first'), '.gitignore': '*.log\n' });
  scratch.commit(versions(['docs/guide.md'], 'second'));
  for (const [branch, path] of [
    ['side', 'src/clean.js'],
    ['clash', 'src/a.js'],
    ['adds', 'src/new.js'],
  ]) {
    scratch.git('switch', '-qc', branch);
    scratch.commit(versions([path], branch));
    scratch.git('switch', '-q', 'main');
  }
  scratch.git('branch', 'twin');
  scratch.git('config', 'alias.nuke', 'reset --hard');
  scratch.git('config', 'alias.save', '!git add -A && git commit -m');
  scratch.write(versions(['src/staged.js', 'src/both.js', 'src/added.js'], 'staged'));
  scratch.git('add', '-A');
  const edited = UNCOMMITTED.filter((path) => !/staged|added|gone/.test(path));
  scratch.write(versions(edited, 'edited'));
  scratch.write({ '.pair/.gitignore': '*\n', '.pair/claims.json': '{}', 'out.log': 'log\n' });
  scratch.write({ '.git/pair/journal': 'journal\n' });
  rmSync(scratch.path('src/gone.js'));
  status = await readGitStatus(findRepo(scratch.root), { untracked: 'all' });
  before = contentsOf(scratch.root);
});

afterAll(() => scratch.remove());

function contentsOf(root) {
  const paths = [...CLEAN, ...UNCOMMITTED, '.pair/claims.json', '.git/pair/journal'];
  return Object.fromEntries(paths.map((path) => [path, contentOf(join(root, path))]));
}

function contentOf(path) {
  try {
    return lstatSync(path).isFile() ? readFileSync(path, 'utf8') : 'not a file';
  } catch {
    return undefined;
  }
}

function runOnCopy(command, report = '') {
  const root = join(scratch.base, 'copy');
  rmSync(root, { recursive: true, force: true });
  cpSync(scratch.root, root, { recursive: true, verbatimSymlinks: true });
  // The copy has new file times, which some git commands take for changes.
  const script = `(git update-index -q --refresh; ${command}\n) >/dev/null 2>&1; ${report}`;
  const { output } = spawnSync('bash', ['-c', script], {
    cwd: root,
    env: { ...scratch.env, GIT_EDITOR: 'true' },
    encoding: 'utf8',
  });
  return { root, after: contentsOf(root), printed: output[1] };
}

function reached(effects, actions, paths) {
  const covers = (effect, path) =>
    effect.path === path ||
    (effect.isFolder && before[path] && `/${path}`.startsWith(join('/', effect.path, '/')));
  return paths.filter((path) =>
    effects.some((effect) => actions.includes(effect.action) && covers(effect, path)),
  );
}

const WRITES = ['edit', 'overwrite', 'discard', 'move', 'set-aside'];

async function compareFiles(command, paths, report?) {
  const impact = await foresee(scratch, command, async () => status);
  const run = runOnCopy(command, report);
  const hasChanged = (path) => run.after[path] !== before[path];
  expect(reached(impact.effects, WRITES, paths)).toEqual(paths.filter(hasChanged));
  expect(impact.stateChanges.length > 0).toBe(
    ['.pair/claims.json', '.git/pair/journal'].some(hasChanged),
  );
  return { impact, ...run };
}

describe.skipIf(process.platform !== 'linux')('file commands', () => {
  test.each(commands`
    echo x > src/a.js
    echo -n x y >| src/a.js; echo -e 'a\tb' >> src/a.js
    printf '%s\n' one two >> src/a.js
    cat > src/a.js <<'END'⏎$x \$y⏎END
    x=1; cat <<-END > src/a.js⏎	$x \$y "z"⏎	END
    cat src/clean.js | tee -a top.txt src/a.js
    tee src/a.js <<< "a b"
    { echo a; echo b; } > top.txt 2>&1
    cat src/a.js > src/a.js
    sed s/edited/x/ src/a.js > t && mv t src/a.js
    cp -r lib t && cp t/i.js src/a.js
    [ -f src/a.js ] || echo x > src/a.js
    if test ! -d src; then rm top.txt; else rm src/a.js; fi
    ls && cd missing && rm -r src
    ls missing 2> src/a.js
    : > file-link
    rm file-link folder-link
    rm -rf folder-link/
    rm src
    rm -rf src
    rm -fr ./* .[a-z]*
    rm -- src/{a,new}.js lib/*.js
    rm 'lib/[id].js'
    rm lib/[id].js
    rm "src/*.js"
    rm -r .git
    rm folder-link/deep/../i.js
    unlink top.txt; rmdir src
    cp src/clean.js src/a.js
    cp src/clean.js file-link
    cp -n src/clean.js src/a.js
    cp missing src/a.js
    mkdir -p t/src && echo x > t/src/a.js && cp t/src/a.js src/
    cp -t src lib/i.js && cp top.txt .pair/claims.json
    mv src/clean.js src/a.js
    mv top.txt file-link
    mv src moved
    mv src/a.js lib
    install -m 644 top.txt src/a.js
    ln -sf ../top.txt src/a.js
    ln -s ../top.txt src/a.js
    truncate -s 0 src/a.js; touch top.txt
    dd if=top.txt of=src/a.js
    sed -i.bak -e s/edited/x/ src/a.js top.txt
    sed -n -i 1d file-link
    perl -pi -e 's/edited/x/' lib/*.js
    sort -o top.txt src/a.js
    find . -name '*.js' -not -path './lib/*' -delete
    find . -path ./src -prune -o -name '*.js' -exec rm {} +
    find lib -maxdepth 1 -type f -execdir rm {} \;
    find src -name 'a*' -print0 | xargs -0 rm
    echo top.txt src/a.js | xargs -n1 rm
    for f in src/*.js; do mv "$f" "\${f%.js}.ts"; done
    cd lib/deep && rm *.txt; cd - && rm top.txt
    (cd src); rm -f a.js
    files=(top.txt 'src/a.js'); files+=(lib/*.js); rm "\${files[@]}"
    files=(top.txt); files=(src/{a,new}.js); for f in "\${files[@]}"; do rm "$f"; done
    cd missing && rm -r src
    cd missing; rm -r src
    cd missing || exit 1; rm -r src
    pushd src; rm a.js; popd; rm top.txt
    d=src f="a.js new.js"; cd $d; rm $f
    wipe() { rm "$@"; }; wipe top.txt src/a.js
    env -C src A=1 nice -n 5 timeout -s KILL 9 rm a.js
    sh -ec 'rm "$1"' sh top.txt; eval "rm src/a.js"
    bash <<'END'⏎cd src⏎rm a.js⏎END
    echo "$(rm top.txt)" \`rm src/a.js\`
    cd src; cd "$(git rev-parse --show-toplevel)"; rm top.txt
    echo 'rm -rf src' # > top.txt
  `)('%s', async (command) => {
    const { impact, root } = await compareFiles(command, [...CLEAN, ...UNCOMMITTED]);
    expect(impact.unknowns).toEqual([]);
    for (const [path, effect] of new Map(impact.effects.map((each) => [each.path, each]))) {
      if (effect.content) expect(effect.content.toString()).toBe(contentOf(join(root, path)));
    }
  });
});

describe.skipIf(process.platform === 'win32')('git commands', () => {
  const REPORT = 'git rev-parse HEAD --abbrev-ref HEAD';

  test.each(commands`
    git reset --hard
    git -C lib -c a.b=c reset -q --har HEAD~
    git reset --hard adds
    git reset --hard nowhere
    git reset --soft HEAD~
    git reset src/staged.js
    git reset --merge
    git reset -q src/both.js && git reset --merge
    git reset --keep clash
    git reset --keep side
    git nuke
    git --git-dir=.git --work-tree=. checkout -- .
    git checkout src
    git diff --name-only -z | xargs -0 git checkout
    git checkout HEAD src
    git checkout adds -- src/new.js src/clean.js
    git checkout -- src/a.js src/new.js
    git checkout -- src/a.js missing
    git checkout -f
    git checkout side
    git checkout clash
    git checkout -f adds
    git checkout main
    git checkout -b topic
    git checkout -b side
    git checkout -B topic side
    git checkout --detach
    git switch twin
    git switch adds
    git switch nowhere
    git switch --discard-changes clash
    git branch topic side && git switch topic
    git restore src/a.js
    git restore --staged .
    git restore -SW src
    git restore --source=HEAD src
    git restore '*.js'
    git restore 'lib/[hi].js'
    git --literal-pathspecs restore 'lib/[id].js'
    git restore ':(glob)lib/*'
    git restore ':(glob)**/*.txt' ':(icase)SRC/A.js'
    cd lib && git restore :/ ':!deep'
    cd lib && git restore ':^deep'
    cd lib && git restore ../top.txt "$PWD/i.js"
    git clean -f
    git clean -fd
    git clean -d
    git clean -nfd
    git clean -fdx
    git clean -fdX
    git clean -fdx ':!.pair'
    git clean -xdf -e .pair -e new.js
    cd src && git clean -fdx
    git reset && git clean -fd
    git add src && git clean -fd
    git stash
    git stash -u
    git stash --all
    git stash -a -- ':!.pair'
    git stash push -m src lib
    git stash save lib
    git stash -k
    git stash push src/new.js
    git stash list
    git rm src/a.js
    git rm -f src/a.js
    git rm -f lib
    cd lib && git rm -rf ':!deep'
    cd src && git clean -fd ':!a.js'
    cd lib && git stash -u -- ':!deep'
    git clean -ffdx
    git rm -rf lib
    git rm --cached src/a.js
    git mv src/a.js src/c.js
    git mv top.txt src/a.js
    git mv -f top.txt src/a.js
    git mv src/new.js src/c.js
    git checkout-index -f -a
    git checkout-index src/a.js
    git read-tree -u --reset HEAD
    git merge side
    git merge clash
    git merge --abort
    git rebase side
    git rebase --abort
    git cherry-pick side
    git symbolic-ref HEAD refs/heads/twin
    git worktree add ../other side; git worktree remove ../other
  `)('%s', async (command) => {
    const { impact, printed } = await compareFiles(command, UNCOMMITTED, REPORT);
    const [commit, branch] = printed.split('\n');
    expect(impact.headChanges.length > 0).toBe(commit !== status.head || branch !== 'main');
  });

  test.each(commands`
    git commit -m x
    git commit -am x
    git commit --al -m x --dry-run
    git commit -m -a
    git commit -m x src/a.js
    git commit -m x src/new.js
    git commit -m x --include lib
    git commit --amend --no-edit
    git commit --amend --only -m x
    git add -A && git commit -m "$(cat <<'END'⏎x⏎END⏎)"
    git add -u; git commit -m x
    cd lib && git add . && git commit -m x
    cd lib && git add -u && git commit -m x
    git add --ignore-removal src && git commit -m x
    git add -n . ; git commit -m x
    git add src/a.js missing; git commit -m x
    git add -N src/new.js && git commit -am x
    git add . ':!src' && git restore --staged src && git commit -m x
    git reset -q && git add top.txt && git commit -m x
    git reset HEAD src/both.js && git commit -m x
    git rm -q --cached top.txt && git commit -m x
    git rm -q src/clean.js && git commit -m x
    git stash -q && git stash pop && git commit -am x
    git save x
    git ls-files -m -z | xargs -0 git add && git commit -m x
  `)('%s', async (command) => {
    const { effects } = await foresee(scratch, command, async () => status);
    const { printed } = runOnCopy(
      command,
      `git diff-tree -r --name-only ${status.head} HEAD; git grep '' HEAD -- src/both.js`,
    );
    const lines = printed.trim().split('\n');
    const commits = effects.filter((effect) => effect.action === 'commit');
    expect(commits.map((effect) => effect.path).sort()).toEqual(lines.slice(0, -1).sort());
    const version = commits.find((effect) => effect.path === 'src/both.js')?.version;
    expect(lines.at(-1)).toContain({ index: 'staged', worktree: 'edited' }[version] ?? 'first');
  });
});

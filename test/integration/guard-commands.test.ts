import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { randomId } from '../../src/core/base/ids';
import { processRef } from '../../src/core/base/processes';
import { twoAgents } from '../support/guarded';
import { expectVerdicts, rulingOn } from '../support/rulings';
import { commands } from '../support/shell';

test("a stash that is dropped is a discard of an idle peer's lines", async () => {
  const { scratch, a, b } = await twoAgents({ canAsk: true });
  await a.stop();
  await expectVerdicts(b, {
    ask: commands`
      git stash && git stash drop
      git stash -u; npm test; git stash clear
      git stash push src/a.js && git stash -u && git stash drop 'stash@{1}' && git stash pop
      git stash && git stash pop && git stash && git stash drop -q
    `,
    allow: commands`
      git stash drop; git stash
      git stash && git stash apply && git stash drop
      git stash && git stash pop; git stash clear
    `,
  });

  await b.shell('git stash -u');
  await expectVerdicts(b, {
    ask: ['git stash drop', 'git stash clear'],
    allow: ['git stash apply && git stash drop', 'git stash drop 1'],
  });
  await b.shell('git stash apply');
  expect(await b.shell('git stash drop')).toMatchObject({ status: 0 });
  expect(scratch.read('src/a.js')).toContain('return 100');
});

test('an edit by sed, perl or a patch is judged by the lines that it changes', async () => {
  const { scratch, a, b } = await twoAgents();
  scratch.write({ '../theirs.patch': scratch.git('diff') });
  await expectVerdicts(b, {
    refuse: commands`
      sed -i 's/100/5/g' src/a.js
      sed -i '' -E 's/return [0-9]+/return 0/' src/*.js
      cd src && sed -i -e 's/two/second/' -e '2d' a.js
      sed -i s/two/100/ src/a.js; sed -i s/100/5/ src/a.js
      sed s/100/5/ src/a.js > ../t && mv ../t src/a.js
      perl -pi -e 's/\bfresh\b/stale/g; s/x/y/' src/new.js
      perl -0777 -i -pe 's/\{\n  return 100;\n\}/{}/' src/a.js
      grep -rl fresh . | xargs sed -i s/fresh/stale/
      sed -i s/100/5/ $(git grep -l return)
      rg -l 'fre.h' -g '*.js' | while read -r f; do sed -i s/fresh/stale/ "$f"; done
      find src -name '*.js' -exec sed -i s/100/5/ {} +
      git diff | git apply -R
      git diff src/a.js > ../p; npm test; git apply --reverse ../p
      git diff -R | patch -p1
      patch -R -p1 < ../theirs.patch
    `,
    allow: commands`
      sed -i 's/two/second/g' src/*.js
      sed -i '/two/,$ s/return/yield/' src/a.js
      sed -i '2a // more' src/a.js
      grep -rl --exclude=new.js const . | xargs sed -i s/const/let/
      git diff src/b.js | git apply -R
      git diff | git apply -R --check
    `,
  });

  await a.stop();
  expect((await b.shell('sed -i s/100/5/ src/a.js')).told).toBeUndefined();
  expect(await a.prompt()).toMatch(/claude-2 changed 1 uncommitted line .* on purpose/);
});

test('a removal is followed through lists and through stand-ins for rm', async () => {
  const { b } = await twoAgents();
  await b.write('mine.tmp', 'x');
  await expectVerdicts(b, {
    refuse: commands`
      git ls-files -o | xargs rm
      git ls-files -oz --exclude-standard | xargs -0 -r rm -f
      npm test; rm $(git ls-files --others --exclude-standard src)
      git status --porcelain | grep '^??' | cut -c4- | xargs rm -rf
      git status -s | awk '{print $2}' | xargs rm
      for f in $(git diff --name-only HEAD); do git checkout -- $f; done
      cd src && git ls-files -m | xargs git restore
      ls src/*.js | xargs rm
      cd src; ls | grep new | while read f; do rm $f; done
      git status -s | while read -r code f; do rm "$f"; done
      rimraf src
      npx -y rimraf@5 --glob '**/n*.js'
      pnpm exec shx rm -rf src && npm test
      ./node_modules/.bin/del-cli src/new.js
    `,
    allow: commands`
      git ls-files -o --exclude-standard | grep -v ^src/ | xargs rm
      git ls-files -o '*.tmp' | xargs rm
      git diff --name-only | xargs wc -l
      npx rimraf build mine.tmp '**/*.log'
    `,
  });
});

test('a script in package.json is judged by the work that it would destroy', async () => {
  const { a, b } = await twoAgents();
  const scripts = {
    clean: 'rimraf src',
    reset: 'npm run -s clean',
    prebuild: 'rm -rf build',
    build: 'tsc',
    pretest: 'git checkout .',
    test: 'vitest',
    loop: 'npm run loop',
  };
  await b.write('package.json', JSON.stringify({ scripts }));
  await b.write('build/out.js', '');
  await a.pair('claim', { paths: ['build'] });
  await expectVerdicts(b, {
    refuse: ['npm run clean', 'cd src && pnpm reset && ls', 'yarn build; npm test', 'rm -rf build'],
    allow: ['npm run build', 'npm run clean -w other', 'npm run loop', 'npm run missing'],
  });
});

// None of these commands runs. They name only processes that the test has started.
describe.skipIf(process.platform !== 'linux')('ending processes', () => {
  const UNTIL_INPUT_ENDS = `process.stdin.on('end', () => process.exit()).resume();`;
  const SERVE = `const s = net.createServer().listen(0, '127.0.0.1', () => console.log(String(s.address().port)))`;

  /** Starts Node under a name of its own, and gives the port that the script prints. */
  async function start(scratch, name, script, env = {}) {
    const program = `${scratch.base}/${name}`;
    symlinkSync(process.execPath, program);
    const child = spawn(program, ['-e', UNTIL_INPUT_ENDS + script], {
      cwd: scratch.root,
      env,
      detached: true,
    });
    onTestFinished(() => void child.stdin.end());
    return { pid: child.pid, port: Number((await once(child.stdout, 'data'))[0]) };
  }

  test("is refused for a peer's host and for what it has started", async () => {
    const { scratch, a, b } = await twoAgents({ canAsk: true });
    const tag = `t${randomId().slice(0, 8)}`;
    const server = JSON.stringify(UNTIL_INPUT_ENDS + SERVE);
    const startServer = `child_process.spawn(process.execPath, ['-e', ${server}, '${tag}' + '-server'], { stdio: ['pipe', 1, 2] })`;
    const host = await start(scratch, `${tag}-host`, startServer);
    const detached = await start(scratch, `${tag}-left`, SERVE, { CLAUDE_CODE_SESSION_ID: 'a' });
    const own = await start(scratch, `${tag}-own`, SERVE, { CLAUDE_CODE_SESSION_ID: 'b' });
    a.common.caller.session.process = processRef(host.pid);
    await a.prompt();

    await expectVerdicts(b, {
      refuse: [
        `pkill ${tag}`,
        `npm test; pkill -9 -f '${tag}-serv.r' || true`,
        `killall -KILL ${tag}-host && npm start`,
        `kill -s TERM ${own.pid} ${host.pid}`,
        `kill -- -${host.pid}`,
        `kill $(pgrep -f ${tag}-server)`,
        `for p in $(pidof ${tag}-left); do kill -9 "$p"; done`,
        `ps aux | grep ${tag}-server | grep -v grep | awk '{print $2}' | xargs kill`,
        `lsof -ti:${host.port} | xargs -r kill -9`,
        `PID=$(lsof -t -i tcp:${detached.port} -sTCP:LISTEN); [ -n "$PID" ] && kill $PID`,
        `fuser -k ${host.port}/tcp`,
        `npx kill-port ${host.port}`,
      ],
      allow: [
        `pkill ${tag}-own`,
        `pkill -0 ${tag}; kill -0 ${host.pid}; pgrep ${tag}`,
        `killall ${tag}`,
        `kill $(lsof -ti :${own.port})`,
        'kill %1 $!',
      ],
    });
    expect((await rulingOn(b, `pkill ${tag}-host`)).reason).toMatch(
      /pkill would end process \d+ .* in which claude \(working/,
    );
    await expectVerdicts(a, { allow: [`pkill -f ${tag}-server`, `pkill ${tag}-left`] });
    await a.stop();
    await expectVerdicts(b, { ask: [`pkill ${tag}-left`] });
  });
});

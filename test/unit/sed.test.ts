import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { readCommand } from '../../src/core/shell/bash/read';
import { withinTimeLimit } from '../../src/core/shell/model/regexp';
import { commands } from '../support/shell';

const TEXT = 'one (a+b) two\n\n  foo.bar = foo_x|é;\r\nbaaac $1 a*b\n[end] foo foo foo';

function rewriterOf(command) {
  return readCommand(`${command.replace(' ', ' -i ')} file`, { cwd: '/', home: '/' }).steps[0]
    .rewrite;
}

test.skipIf(process.platform !== 'linux').each(commands`
  sed 's/foo/bar/'
  sed 's/\bfoo\b/&&/2g; /^b/s/a*/x/g'
  sed 's/(a+b)/\&/;s/\(o\)\{2\}/<\1>/'
  sed -E 's/(\w+)\.(\w+)|^$/\2\n\1/'
  sed 's|x\|é|/|; s#^ *##; s/[][]//g; s/;$//'
  sed 's/[[:space:]]*$//; s/\<FOO\>/x/Ig; s/a\*b\|\$1/y/g'
  sed '2,3d;$d'
  sed '/foo/,/foo/!d'
  sed '0,/foo/s//first/'
  sed -n '/a/{s/a/b/p;2,$p}'
  sed -e '1i top' -e '$a\' -e '  bottom'
  sed '2,4c\gone'
  sed '/^$/a\  one\ntwo'
  perl -pe 's/(fo+)\s*$/[$1]/; s/\$1/\${1}x/g'
  perl -0pe 's/two\n+\s*(\w+)/$1 $&/s'
`)('%s gives what the program gives', (command) => {
  const env = { PATH: process.env.PATH, LC_ALL: 'C.UTF-8' };
  for (const input of [TEXT, `${TEXT}\n`, '']) {
    const { stdout } = spawnSync('bash', ['-c', command], { input, env, encoding: 'utf8' });
    expect(rewriterOf(command)(input)).toBe(stdout);
  }
});

test.each(commands`
  sed 'N;s/\n//'
  sed 's/a/\U&/'
  sed -z 's/a/b/'
  sed "s/$x/b/"
  perl -pe 's/a/$x/'
`)('the result of %s is not guessed', (command) => {
  expect(rewriterOf(command)?.(TEXT)).toBeUndefined();
});

test('an expression that would never end is given up', () => {
  const rewrite = rewriterOf(`sed -E 's/(a+)+b//'`);
  expect(() => withinTimeLimit(() => rewrite('a'.repeat(100)))).toThrow();
});

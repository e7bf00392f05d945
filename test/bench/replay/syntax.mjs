import { spawnSync } from 'node:child_process';
import { extname } from 'node:path';
import { parseSync } from 'oxc-parser';

const SCRIPT = /^\.([cm]?[jt]s|[jt]sx)$/;
const PYTHON_CHECK = 'import ast, sys; ast.parse(sys.stdin.buffer.read())';

/** Gives `parses(path, text)`, which is undefined for no file, and where no parser is at hand. */
export function syntaxChecker(env) {
  const run = (command, args, input) => spawnSync(command, args, { env, input, encoding: 'utf8' });
  // `python3` is often a version manager's script, which is slow to start.
  const python = run('python3', ['-c', 'import sys; print(sys.executable)']).stdout?.trim();
  const hasGo = run('gofmt', ['-e'], 'package main\n').status === 0;
  const parsers = {
    '.json': isJson,
    '.py': python
      ? (text) => run(python, ['-IS', '-c', PYTHON_CHECK], text).status === 0
      : undefined,
    '.go': hasGo ? (text) => run('gofmt', ['-e'], text).status === 0 : undefined,
  };
  const known = new Map();
  return (path, text) => {
    const extension = extname(path);
    const parser = SCRIPT.test(extension) ? isScript : parsers[extension];
    if (!parser || text === undefined) return undefined;
    const key = `${extension}\0${text}`;
    if (!known.has(key)) known.set(key, parser(text, path));
    return known.get(key);
  };
}

function isScript(text, path) {
  return parseSync(path, text, { sourceType: 'unambiguous' }).errors.length === 0;
}

function isJson(text) {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseSync, Visitor } from 'oxc-parser';

/** The messages that a source gives to `l10n.t` or `t`, and the calls that give no literal. */
export function messagesIn(name, source) {
  const found = { messages: [], computed: [] };
  const visitor = new Visitor({
    CallExpression({ callee, arguments: [first], start, end }) {
      if (!['t', 'l10n.t'].includes(source.slice(callee.start, callee.end))) return;
      if (typeof first?.value === 'string') found.messages.push(first.value);
      else found.computed.push(`${name}: ${source.slice(start, end)}`);
    },
  });
  visitor.visit(parseSync(name, source).program);
  return found;
}

export function messagesUnder(folder) {
  const found = readdirSync(folder, { recursive: true })
    .filter((name) => /\.tsx?$/.test(name))
    .map((name) => messagesIn(name, readFileSync(join(folder, name), 'utf8')));
  return {
    messages: found.flatMap(({ messages }) => messages),
    computed: found.flatMap(({ computed }) => computed),
  };
}

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseJson } from '../../src/hosts/setup/json-text';
import { withEntries, withoutEntries } from '../../src/hosts/setup/merge';
import { textWith } from '../../src/hosts/setup/settings-file';
import { parseToml } from '../../src/hosts/setup/toml-text';

const isOurs = (item) => JSON.stringify(item).includes('ours');
const HOOK = { at: ['hooks', 'Stop'], items: [{ hooks: [{ command: 'ours' }] }], isOurs };
const SERVER = { at: ['mcp_servers', 'pair'], value: { command: 'ours', args: ['x'] }, isOurs };

function edit(path, text, change, entries) {
  const parse = path.endsWith('.toml') ? parseToml : parseJson;
  const settings = structuredClone(parse(text.replace(/^\ufeff/, '')));
  return textWith({ path, text, settings }, change(settings, entries));
}

test.each([
  ['a.json', '{\n  "a": 1\n}\n'],
  ['a.json', '{"a":1}'],
  ['a.json', '\ufeff{\r\n\t// top\r\n\t"a": 1 // beside\r\n\t// last\r\n}\r\n'],
  ['a.json', '{\n  "a": [1, 2,],\n  "hooks": {"Stop": [{"x": 1} /* , */,],},\n}'],
  ['a.json', '{\n  // only a comment\n}\n'],
  ['a.json', '{\n    "hooks": {\n        "Stop": [\n            1 // mine\n        ]\n    }\n}'],
  ['a.toml', '# top\nmodel = "x" # beside\n'],
  [
    'a.toml',
    '\ufeff# top\r\n[mcp_servers.a]\r\ncommand = "x"\r\n\r\n[z]\r\nbig = 9007199254740993\r\nday = 2020-01-01\r\n# end\r\n',
  ],
  ['a.toml', 'mcp_servers = { a = { command = "x" } }\n'],
  ['a.toml', '# only a comment\n'],
  ['a.toml', 'model = "x" # no line end'],
])('%s %j is given back byte for byte', (path, text) => {
  const entries = path.endsWith('.toml') ? [SERVER] : [HOOK, SERVER];
  const wired = edit(path, text, withEntries, entries);
  expect(wired).toContain('ours');
  if (text.includes('\r\n')) expect(wired).not.toMatch(/(?<!\r)\n/);
  expect(edit(path, wired, withEntries, entries)).toBe(wired);
  expect(edit(path, wired, withoutEntries, entries)).toBe(text);
});

test('comments anywhere in a JSON file survive adding and removing', () => {
  const tokens = [
    '{',
    '"a"',
    ':',
    '1',
    ',',
    '"hooks"',
    ':',
    '{',
    '"Stop"',
    ':',
    '[',
    '{"command":"old ours"}',
    ',',
    '2',
    ']',
    '}',
    '}',
  ];
  const gap = fc.constantFrom('', ' ', '\n', '\r\n  ', ' // note,\n', '/* note, */');
  const gaps = fc.array(gap, { minLength: tokens.length, maxLength: tokens.length });
  const property = fc.property(gaps, (between) => {
    const text = tokens.map((token, index) => token + between[index]).join('');
    const wired = edit('a.json', text, withEntries, [HOOK, SERVER]);
    const cleared = edit('a.json', wired, withoutEntries, [HOOK, SERVER]);
    expect(parseJson(wired).hooks).toEqual({ Stop: [2, ...HOOK.items] });
    expect(parseJson(cleared)).toEqual({ a: 1, hooks: { Stop: [2] } });
    expect(cleared.split('note').length).toBe(text.split('note').length);
  });
  fc.assert(property, { seed: 5, numRuns: 300 });
});

test("the user's own server, options and hooks stay", () => {
  const own = { mcp_servers: { pair: { command: 'another' } } };
  expect(withEntries(own, [SERVER])).toEqual(own);
  expect(withoutEntries(own, [SERVER])).toEqual(own);

  const tuned = { mcp_servers: { pair: { command: 'ours, older', timeout: 5 } } };
  expect(withEntries(tuned, [SERVER]).mcp_servers.pair).toEqual({ ...SERVER.value, timeout: 5 });

  const mixed = { hooks: { Stop: [{ hooks: [{ command: 'ours' }, { command: 'mine' }] }] } };
  expect(withoutEntries(mixed, [HOOK])).toEqual({
    hooks: { Stop: [{ hooks: [{ command: 'mine' }] }] },
  });
});

test('a key that is given twice is refused rather than edited in the wrong place', () => {
  const text = '{"hooks": {"A": []}, "hooks": {"B": []}}';
  expect(() => edit('a.json', text, withEntries, [HOOK])).toThrow(/given twice/);
});

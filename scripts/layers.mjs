// Usage: node scripts/layers.mjs [folder]
// Checks the imports of `src` against the layers that the README files of `src/core` describe.
// It resolves each import, type-only and lazy ones too, which Biome's patterns cannot do.
import { readdirSync, readFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { parseSync, Visitor } from 'oxc-parser';

const [root = 'src'] = process.argv.slice(2);
const read = (path) => readFileSync(join(root, path), 'utf8');

/** The names that open the rows of a README's table, in order. */
function listedIn(folder) {
  const rows = read(`${folder}/README.md`).matchAll(/^\| \[?`([^`]+)`/gm);
  return Array.from(rows, ([, name]) => name);
}

/** The modules of the project that a file imports, as paths without an extension. */
function importsOf(file) {
  const specifiers = [];
  const note = ({ source }) => specifiers.push(source?.value ?? '');
  new Visitor({
    ImportDeclaration: note,
    ImportExpression: note,
    TSImportType: note,
    ExportNamedDeclaration: note,
    ExportAllDeclaration: note,
  }).visit(parseSync(file, read(file)).program);
  return specifiers
    .filter((specifier) => specifier.startsWith('.'))
    .map((specifier) => posix.join(posix.dirname(file), specifier));
}

const layers = listedIn('core');
const publicFiles = new Set(
  layers.flatMap((layer) => listedIn(`core/${layer}`).map((name) => `core/${layer}/${name}`)),
);
const layerOf = (path) => /^core\/([^/]+)/.exec(path)?.[1];

function faultOfImport({ from, to }) {
  const [own, other] = [layerOf(from), layerOf(to)];
  if (other === undefined || other === own) return undefined;
  if (own !== undefined && layers.indexOf(other) > layers.indexOf(own)) {
    return `${from} imports ${to}, but ${other} is built on ${own}.`;
  }
  if (publicFiles.has(`${to}.ts`)) return undefined;
  return `${from} imports ${to}, which core/${other}/README.md does not list.`;
}

/** A layer's subfolders have no listed order, but must not import each other in a circle. */
function circlesOfFolders(imports) {
  const imported = new Map();
  for (const { from, to } of imports) {
    const [source, target] = [from, to].map(posix.dirname);
    if (source === target || !layerOf(from) || layerOf(from) !== layerOf(to)) continue;
    imported.set(source, (imported.get(source) ?? new Set()).add(target));
  }

  const visited = new Set();
  const follow = (folder, trail) => {
    if (trail.includes(folder)) return [[...trail.slice(trail.indexOf(folder)), folder]];
    if (visited.has(folder)) return [];
    visited.add(folder);
    return [...(imported.get(folder) ?? [])].flatMap((next) => follow(next, [...trail, folder]));
  };
  return [...imported.keys()].flatMap((folder) => follow(folder, []));
}

const files = readdirSync(root, { recursive: true })
  .map((path) => path.replaceAll('\\', '/'))
  .filter((path) => /\.tsx?$/.test(path))
  .sort();
const imports = files.flatMap((from) => importsOf(from).map((to) => ({ from, to })));
const usedOutside = new Set(
  imports.filter(({ from, to }) => layerOf(from) !== layerOf(to)).map(({ to }) => `${to}.ts`),
);

const faults = [
  ...files
    .filter((file) => layerOf(file) && !layers.includes(layerOf(file)))
    .map((file) => `${file} lies in no layer of core/README.md.`),
  ...imports.flatMap((each) => faultOfImport(each) ?? []),
  ...circlesOfFolders(imports).map(
    (circle) => `Folders import in a circle: ${circle.join(' → ')}.`,
  ),
  ...[...publicFiles]
    .filter((file) => !usedOutside.has(file))
    .map((file) => `${file} is listed in its layer's README.md, but nothing outside imports it.`),
];
for (const fault of faults) console.error(fault);
process.exitCode = faults.length > 0 ? 1 : 0;

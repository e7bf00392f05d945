import { bareCode, type Syntax } from './syntax';

// Which names some lines define and which they use, by the spellings that most languages share.
// Telling the two apart keeps a library's name, which both sides only use, from being a dependency.

const LONGEST_STATEMENT = 500;
const NAME = /[A-Za-z_$][\w$]*/g;
const KEYWORD = 'function\\*?|def|class|func|fn|fun|type|interface|enum|struct|trait|module|define';
const CONTROL = /^(if|for|while|switch|catch|with|return|function|else|await|new|elif|case)$/;

/** Each gives, as its first group, a name that other files can use. */
const DEFINITIONS = [
  new RegExp(`\\b(?:${KEYWORD})\\s+(?:\\([^()\\n]*\\)\\s*)?([A-Za-z_$][\\w$]*)`, 'g'),
  /^(?:(?:export|pub|const|let|var|val|static)\s+)*([A-Za-z_$][\w$]*)\s*(?::[^=\n]{1,80})?=(?!=)/gm,
  /^[ \t]*(?:[\w$]+\.)+([A-Za-z_$][\w$]*)\s*=\s*(?:async\b|function\b|\([^()\n]*\)\s*=>)/gm,
  /\bexports\.([A-Za-z_$][\w$]*)\s*=(?!=)/g,
  /^[ \t]*(?:[\w<>[\]*&:]+ +){0,5}([A-Za-z_$][\w$]*)\([^()\n]*\)[^\n;=(){}]{0,80}\{\s*$/gm,
];
/** Each gives, as its first group, the names that a statement brings into its own file. */
const IMPORTS = [
  /^import\s+(?:type\s+)?([^"\n]+?)\s+from\b/gm,
  /^from\s+\S+\s+import\s+(.+)/gm,
  /^import\s+([\w, ]+)$/gm,
  /^(?:const|let|var)\s+(\{[^{}\n]*\})\s*=/gm,
];
const LOCAL_VARIABLE = /(?:\b(?:const|let|var|val)\s+([\w$]+)|^[ \t]*([\w$]+)\s*:?=(?!=))/gm;
const IMPORTED_PATH = /(?:\bfrom|\bimport|\brequire)[ (]+["']?([\w@./-]+)/g;

export interface Names {
  /** Defined for any file to use. */
  defined: Set<string>;
  /** Imported, or given a value, for use in this file alone. */
  imported: Set<string>;
  variables: Set<string>;
  /** Outside comments and strings, with the last part of each imported path. */
  used: Set<string>;
}

export function hasNames(syntax: Syntax): boolean {
  return syntax === 'code' || syntax === 'python';
}

export function namesIn(lines: readonly string[], syntax: Syntax): Names {
  const text = lines.filter((line) => line.length <= LONGEST_STATEMENT).join('');
  const code = bareCode(text, syntax).replace(/^[ \t]*\*.*/gm, '');
  const found = (patterns: RegExp[]) => {
    const groups = patterns.flatMap((pattern) => [...code.matchAll(pattern)]);
    const names = groups.flatMap(([, first, second]) => (first ?? second)?.match(NAME) ?? []);
    return new Set(names.filter((name) => !CONTROL.test(name)));
  };
  const modules = [...text.matchAll(IMPORTED_PATH)].map(([, path = '']) => stemOf(path));
  return {
    defined: found(DEFINITIONS),
    imported: found(IMPORTS),
    variables: found([LOCAL_VARIABLE]),
    used: new Set([...(code.match(NAME) ?? []), ...modules]),
  };
}

/** The name by which a file is imported. */
export function stemOf(path: string): string {
  return path.replace(/^.*\//, '').replace(/^\.+|\.[a-z]{1,4}$/g, '');
}

/** More would not fit on a command line everywhere, and would make git slower too. */
const MOST_PATHSPECS = 50;

/** Pathspecs that select at least these repo paths. */
export function pathspecsFor(paths: readonly string[]): readonly string[] {
  return paths.includes('') || paths.length > MOST_PATHSPECS ? [] : paths;
}

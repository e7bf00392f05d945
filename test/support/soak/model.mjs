// What Pair promises, worked out from what the agents did and were told. It reads none of Pair's
// state. Calls overlap and faults strike at any moment, so it asserts only what every order implies.

const LINE = /^line \S+$/gm;

/** Each line that an agent writes is unique. */
export const linesIn = (text) => text.match(LINE) ?? [];

const overlaps = (a, b) => `${a}/`.startsWith(`${b}/`) || `${b}/`.startsWith(`${a}/`);

export class Model {
  /** Each is `{ check, detail }`. */
  violations = [];
  /** How often each check was applied. */
  checked = {};
  lines = new Map();
  messages = new Set();
  #tick = 0;
  #faults = [];
  #claims = [];
  #writes = [];

  now() {
    return ++this.#tick;
  }

  check(check, holds, detail) {
    this.checked[check] = (this.checked[check] ?? 0) + 1;
    if (!holds) this.violations.push({ check, detail });
  }

  /** Returns the function that ends the fault. */
  beginFault(kind) {
    const fault = { kind, end: Infinity };
    this.#faults.push(fault);
    return () => {
      fault.end = this.now();
    };
  }

  hadFault(since, ...kinds) {
    return this.#faults.some(({ kind, end }) => end > since && kinds.includes(kind));
  }

  /** Whether Pair may have been unable to store or find what it knew. */
  wasBlind(since) {
    return this.hadFault(since, 'disk', 'wipe');
  }

  askForClaim(session, path) {
    const claim = { session, path, asked: this.now(), released: Infinity };
    this.#claims.push(claim);
    return claim;
  }

  grant(claim) {
    claim.isGranted = true;
    if (!this.isHeld(claim)) return;
    const rival = this.#claims.find(
      (other) =>
        other.session !== claim.session && overlaps(other.path, claim.path) && this.isHeld(other),
    );
    const detail = `${claim.session.id} was granted ${claim.path}, held by ${rival?.session.id}`;
    this.check('one holder', !rival, detail);
  }

  isHeld({ isGranted, session, asked }) {
    return isGranted && !session.hasEnded && !this.hadFault(asked, 'wipe', 'leap');
  }

  /** Returns the function to call once the release has been confirmed. */
  beginRelease(session) {
    const own = this.#claims.filter((claim) => claim.session === session);
    for (const claim of own) claim.isGranted = false;
    return () => {
      for (const claim of own) claim.released = Math.min(claim.released, this.now());
    };
  }

  mayBeClaimed(path, session, since) {
    return this.#claims.some(
      (claim) => claim.session !== session && overlaps(claim.path, path) && claim.released > since,
    );
  }

  /** Another's claims on the path that stand now. One that still does later stood in between. */
  claimsOn(path, session) {
    return this.#claims.filter(
      (claim) => claim.session !== session && overlaps(claim.path, path) && this.isHeld(claim),
    );
  }

  noteWrite(session, path) {
    this.#writes.push({ session, path, at: this.now() });
  }

  addLine(text, session, path, begun) {
    const line = { text, session, path, begun, written: this.now() };
    this.lines.set(text, line);
    return line;
  }

  /** Pair has had the chance to record the line, and to see who wrote it. */
  settleLine(line) {
    if (this.hadFault(line.begun, 'disk', 'wipe', 'clock', 'leap')) return;
    line.seen = this.now();
    // With two writers between two recordings, Pair may rightly say that it does not know.
    line.isAttributed = !this.#writes.some(
      ({ session, path, at }) => session !== line.session && path === line.path && at > line.begun,
    );
  }

  /** The lines that a call which began at `since` must not have taken from this file. */
  protectedIn(path, session, since) {
    return [...this.lines.values()].filter(
      (line) =>
        line.path === path &&
        line.session !== session &&
        line.isAttributed &&
        line.seen < since &&
        !line.fate &&
        !line.session.hasEnded &&
        !this.hadFault(line.begun, 'leap'),
    );
  }

  /** `recorded` is when a hook began that had to record the file before it was overwritten. */
  overwrite(before, after, recorded) {
    const kept = new Set(linesIn(after));
    for (const line of linesIn(before).map((text) => this.lines.get(text))) {
      if (kept.has(line.text) || line.fate) continue;
      line.fate = 'overwritten';
      line.mustBeRestorable = line.written < recorded || line.seen !== undefined;
    }
  }

  undo(session) {
    for (const line of this.lines.values()) if (line.session === session) line.fate ??= 'undone';
  }

  /** Applied while no call runs. */
  checkNothingVanished(present) {
    for (const line of this.lines.values()) {
      if (line.fate || line.seen === undefined) continue;
      this.check('no line vanishes', present.has(line.text), `${line.text} left ${line.path}`);
      if (!present.has(line.text)) line.fate = 'vanished';
    }
  }

  checkCommit(committer, added) {
    for (const line of added.map((text) => this.lines.get(text))) {
      if (line.fate || line.seen === undefined) continue;
      const detail = `${committer} committed ${line.text} in ${line.path}`;
      this.check('only own lines are committed', line.session.id === committer, detail);
    }
  }
}

const LENGTH = 200;
const LEAD = 40;
const MOST_PLACES_PER_TERM = 20;

/** The stretch of the text in which most of the terms occur, as one line. */
export function snippetOf(body: string, title: string, terms: string[]): string {
  const flat = body
    .replace(/^\s*#+ /, '')
    .replace(/\s{2,}|[\t\n]/g, ' ')
    .trim();
  const text = (flat.startsWith(`${title} `) ? flat.slice(title.length) : flat).trim();
  if (text.length <= LENGTH) return text;

  const best = densestPlace(text.toLowerCase(), terms);
  const from = Math.min(best - LEAD, text.length - LENGTH);
  const start = from <= 0 ? 0 : nextBreak(text, from, Math.min(LEAD, best - from));
  const end = nextBreak(text, start + LENGTH, LEAD / 2);
  const stretch = text.slice(start, end).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, '');
  return `${start > 0 ? '…' : ''}${stretch.trim()}${end < text.length ? '…' : ''}`;
}

function densestPlace(text: string, terms: string[]): number {
  const places = terms.flatMap((term) => placesOf(text, term)).sort((a, b) => a.at - b.at);
  let best = { at: 0, count: 0 };
  places.forEach(({ at }, first) => {
    const near = new Set<string>();
    for (let next = first; (places[next]?.at ?? Infinity) < at + LENGTH - LEAD; next++) {
      near.add(places[next]?.term ?? '');
    }
    if (near.size > best.count) best = { at, count: near.size };
  });
  return best.at;
}

function placesOf(text: string, term: string): { term: string; at: number }[] {
  // A stem begins its words, except where "query" has become "queri".
  const start = term.length > 3 ? term.replace(/i$/, '') : term;
  const places = [];
  for (let at = text.indexOf(start); at >= 0 && places.length < MOST_PLACES_PER_TERM; ) {
    places.push({ term, at });
    at = text.indexOf(start, at + start.length);
  }
  return places;
}

/** The next space, if one is near. Chinese has none. */
function nextBreak(text: string, from: number, reach: number): number {
  const space = text.indexOf(' ', from);
  return space >= 0 && space - from <= reach ? space : from;
}

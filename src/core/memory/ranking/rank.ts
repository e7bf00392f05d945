import type { Catalog, Entry } from '../entries/catalog';
import type { Kind } from '../entries/format';
import { countOf, isInTitle, rowOf, termOf } from '../entries/term-table';
import type { QueryWord } from './query';
import { rarityOf, statisticsOf } from './statistics';
import { dot, type Vectors } from './vectors';

// BM25's usual parameters.
const K1 = 1.2;
const B = 0.75;
/** An entry with no word of the query is a hit only if its vector is this close. */
const LEAST_SIMILARITY = 0.4;
/** For a title that has every word of the query and no other. A longer title gets its share. */
const TITLE_BONUS = 1;

export interface Ranked {
  entry: Entry;
  score: number;
}

export interface Selection {
  limit: number;
  kind?: Kind;
}

/** Best first. BM25, scaled so that its best is 1, and the cosine of the vectors count alike. */
export function rank(
  catalog: Catalog,
  vectors: Vectors | undefined,
  query: QueryWord[],
  { limit, kind }: Selection,
): Ranked[] {
  const { live } = statisticsOf(catalog);
  const { scores, titleShares } = matchWords(catalog, query);
  const best = scores.reduce((most, score) => Math.max(most, score), 0) || 1;
  const similarityOf = vectors ? compareVectors(catalog, vectors, query) : () => 0;

  const ranked: Ranked[] = [];
  live.forEach((entry, at) => {
    if (kind !== undefined && entry.kind !== kind) return;
    const words = (scores[at] as number) / best;
    const similarity = similarityOf(entry);
    const score = words + similarity + TITLE_BONUS * (titleShares[at] as number);
    if (words === 0 && similarity < LEAST_SIMILARITY) return;
    if (score <= (ranked[limit - 1]?.score ?? 0)) return;
    ranked.splice(ranked.findLastIndex((each) => each.score >= score) + 1, 0, { entry, score });
    ranked.length = Math.min(ranked.length, limit);
  });
  return ranked;
}

function matchWords(catalog: Catalog, query: QueryWord[]) {
  const statistics = statisticsOf(catalog);
  const { live, lengths, meanLength } = statistics;
  const weights = new Float32Array(catalog.table.vocabulary.length);
  for (const word of query) {
    // A word may stand for several terms. All get the rarity of the commonest, so that an unlikely
    // guess cannot outweigh a likely one.
    const rarity = Math.min(...Array.from(word.keys(), (term) => rarityOf(statistics, term)));
    for (const [term, weight] of word) (weights[term] as number) += weight * rarity;
  }

  const scores = new Float32Array(live.length);
  const titleShares = new Float32Array(live.length);
  live.forEach(({ row }, at) => {
    const norm = K1 * (1 - B + (B * (lengths[at] as number)) / meanLength);
    const { score, inTitle, titleLength } = matchRow(rowOf(catalog.table, row), weights, norm);
    scores[at] = score;
    if (inTitle >= query.length && inTitle > 0) titleShares[at] = inTitle / titleLength;
  });
  return { scores, titleShares };
}

function matchRow(cells: Uint32Array, weights: Float32Array, norm: number) {
  let score = 0;
  let inTitle = 0;
  let titleLength = 0;
  for (let at = 0; at < cells.length; at++) {
    const cell = cells[at] as number;
    const weight = weights[termOf(cell)] as number;
    if (isInTitle(cell)) titleLength++;
    if (weight === 0) continue;
    if (isInTitle(cell)) inTitle++;
    score += (weight * countOf(cell)) / (countOf(cell) + norm);
  }
  return { score, inTitle, titleLength };
}

/** A term that one entry alone has, such as an error code, has no vector. The rest then counts less. */
function compareVectors(
  catalog: Catalog,
  vectors: Vectors,
  query: QueryWord[],
): (entry: Entry) => number {
  const statistics = statisticsOf(catalog);
  const weights: [string, number][] = [];
  let known = 0;
  let all = 0;
  for (const word of query) {
    for (const [number, weight] of word) {
      const term = catalog.table.vocabulary[number] as string;
      const mass = (rarityOf(statistics, number) * weight) ** 2 / word.size;
      weights.push([term, weight / word.size]);
      all += mass;
      if (vectors.knows(term)) known += mass;
    }
  }
  const target = vectors.ofTerms(weights);
  const coverage = known / all || 0;
  return (entry) => coverage * Math.max(0, dot(target, vectors.ofEntry(catalog, entry)));
}

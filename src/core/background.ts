/** For work that is awaited later. Until then, its failure would end the process. */
export function inBackground<Result>(work: Promise<Result>): Promise<Result> {
  work.catch(() => {});
  return work;
}

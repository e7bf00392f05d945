import type { EigenvalueDecomposition } from 'ml-matrix';

// A randomised truncated SVD (Halko, Martinsson and Tropp). ml-matrix has only a dense SVD, which
// cannot factor thousands of entries by thousands of terms in time. It solves the small step here.

const OVERSAMPLING = 10;
const POWER_ITERATIONS = 4;
/** A direction this much weaker than the strongest is rounding error. */
const NEGLIGIBLE = 1e-10;

export interface SparseRow {
  columns: number[];
  values: number[];
}

/** Row after row. */
interface Dense {
  width: number;
  values: Float64Array;
}

/** Each column's coordinates in the `rank` strongest directions of the matrix. Same input, same output. */
export async function columnVectors(
  rows: SparseRow[],
  columns: number,
  rank: number,
): Promise<Float32Array> {
  const { EigenvalueDecomposition } = await import('ml-matrix');
  const solve = (matrix: number[][]) =>
    new EigenvalueDecomposition(matrix, { assumeSymmetric: true });

  let basis = randomSigns(rows.length, rank + OVERSAMPLING);
  for (let step = 0; step <= POWER_ITERATIONS; step++) {
    const image = times(rows, transposedTimes(rows, columns, basis));
    basis = product(image, whitening(solve(gram(image)), image.width));
  }
  const projected = transposedTimes(rows, columns, basis);
  return Float32Array.from(product(projected, whitening(solve(gram(projected)), rank)).values);
}

function dense(height: number, width: number): Dense {
  return { width, values: new Float64Array(height * width) };
}

function randomSigns(height: number, width: number): Dense {
  const matrix = dense(height, width);
  let state = 1;
  for (let at = 0; at < matrix.values.length; at++) {
    state = (state * 48271) % 0x7fffffff;
    matrix.values[at] = state < 0x40000000 ? 1 : -1;
  }
  return matrix;
}

function addRow(
  target: Dense,
  targetRow: number,
  source: Dense,
  sourceRow: number,
  factor: number,
): void {
  const { width, values: to } = target;
  const from = source.values;
  const targetStart = targetRow * width;
  const sourceStart = sourceRow * width;
  for (let at = 0; at < width; at++) {
    (to[targetStart + at] as number) += factor * (from[sourceStart + at] as number);
  }
}

function times(rows: SparseRow[], matrix: Dense): Dense {
  const result = dense(rows.length, matrix.width);
  rows.forEach(({ columns, values }, row) => {
    columns.forEach((column, at) => void addRow(result, row, matrix, column, values[at] as number));
  });
  return result;
}

function transposedTimes(rows: SparseRow[], columnCount: number, matrix: Dense): Dense {
  const result = dense(columnCount, matrix.width);
  rows.forEach(({ columns, values }, row) => {
    columns.forEach((column, at) => void addRow(result, column, matrix, row, values[at] as number));
  });
  return result;
}

function product(left: Dense, right: Dense): Dense {
  const result = dense(left.values.length / left.width, right.width);
  left.values.forEach((value, at) => {
    addRow(result, Math.floor(at / left.width), right, at % left.width, value);
  });
  return result;
}

/** The transposed matrix times the matrix. */
function gram(matrix: Dense): number[][] {
  const { width } = matrix;
  const result = dense(width, width);
  matrix.values.forEach((value, at) => {
    addRow(result, at % width, matrix, Math.floor(at / width), value);
  });
  return Array.from({ length: width }, (_, row) => [
    ...result.values.subarray(row * width, (row + 1) * width),
  ]);
}

/** Turns a matrix with this Gram matrix into its `width` strongest directions, at unit length. */
function whitening(
  { realEigenvalues, eigenvectorMatrix }: EigenvalueDecomposition,
  width: number,
): Dense {
  const strongest = [...realEigenvalues.entries()].sort(([, a], [, b]) => b - a).slice(0, width);
  const floor = (strongest[0]?.[1] ?? 0) * NEGLIGIBLE;
  const result = dense(realEigenvalues.length, width);
  strongest.forEach(([source, strength], column) => {
    if (strength <= floor) return;
    for (let row = 0; row < realEigenvalues.length; row++) {
      result.values[row * width + column] =
        eigenvectorMatrix.get(row, source) / Math.sqrt(strength);
    }
  });
  return result;
}

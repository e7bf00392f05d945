import { applyPatch, parsePatch, reversePatch } from 'diff';
import type { Rewriter } from '../model/reading';

export interface FilePatch {
  /** As the patch has it, with any `b/` in front. */
  name: string;
  rewrite: Rewriter;
}

/** The files of a unified diff. None when it cannot be read. */
export function filePatchesIn(patch: Buffer, isReverse: boolean): FilePatch[] {
  try {
    return parsePatch(patch.toString()).flatMap((file) => {
      const name = file.newFileName === '/dev/null' ? file.oldFileName : file.newFileName;
      const rewrite = (text: string) => {
        const patched = applyPatch(text, isReverse ? reversePatch(file) : file);
        return patched === false ? undefined : patched;
      };
      return name !== undefined && file.hunks.length > 0 ? [{ name, rewrite }] : [];
    });
  } catch {
    return [];
  }
}

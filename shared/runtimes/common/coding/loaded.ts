import { lengthOf, subtract, subtractAll } from '../../../base/text/lines.ts';
import { unsent, type BootFile } from '../boot/boot.ts';

type Told = Pick<BootFile, 'injected' | 'reason' | 'written'>;

/**
 * A file that had its turn. `decoded` is the text that the ranges refer to; without `kept`, all of it arrives but what
 * is `removed`. Its status and survival follow from the ranges.
 */
export function loaded(name: string, decoded: string, told: Told & Partial<BootFile>): BootFile {
  const removed = told.removed ?? [];
  const meant = subtract({ from: 0, to: decoded.length }, removed);
  const kept = told.kept ? subtractAll(told.kept, removed) : meant;
  const isWhole =
    kept === meant || subtractAll(meant, kept).every(({ from, to }) => decoded.slice(from, to).trim() === '');
  return {
    ...unsent(name, isWhole ? 'whole' : 'cut', told.reason),
    length: decoded.length,
    charged: told.written,
    survival: isWhole ? 1 : lengthOf(kept) / lengthOf(meant),
    ...told,
    kept,
  };
}

import { binarySearch } from '../../base/collections.ts';
import { subtractFromRange, type TextRange } from '../../base/text/lines.ts';

export const findMatchRanges = (text: string, pattern: RegExp): TextRange[] =>
  Array.from(text.matchAll(pattern), (match) => ({ from: match.index, to: match.index + match[0].length }));

/** Text that maps each character back to its offset in the file, even after parts have been removed. */
export class MappedText {
  constructor(
    readonly text: string,
    readonly toFileOffset = (offset: number): number => offset,
  ) {}

  /** `range` must not be empty. */
  toFileRange(range: TextRange): TextRange {
    return { from: this.toFileOffset(range.from), to: this.toFileOffset(range.to - 1) + 1 };
  }

  slice(from: number, to?: number): MappedText {
    return new MappedText(this.text.slice(from, to), (offset) => this.toFileOffset(from + offset));
  }

  trim(): MappedText {
    return this.slice(this.text.length - this.text.trimStart().length, this.text.trimEnd().length);
  }

  without(holes: readonly TextRange[]): MappedText {
    const parts = subtractFromRange({ from: 0, to: this.text.length }, holes);
    const starts: number[] = [];
    let text = '';
    for (const { from, to } of parts) {
      starts.push(text.length);
      text += this.text.slice(from, to);
    }
    return new MappedText(text, (offset) => {
      const part = binarySearch(parts.length - 1, (at) => (starts[at + 1] ?? 0) > offset);
      return this.toFileOffset((parts[part]?.from ?? 0) + offset - (starts[part] ?? 0));
    });
  }

  withLineFeeds(): MappedText {
    if (!this.text.includes('\r')) return this;
    const joined = this.without(findMatchRanges(this.text, /\r(?=\n)/g));
    return new MappedText(joined.text.replaceAll('\r', '\n'), joined.toFileOffset);
  }
}

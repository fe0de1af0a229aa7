// Edits a file of headings with fields. All other lines stay exactly as they are.
import { StewardError } from '../base/errors.ts';
import { detectLineEnding, splitBom } from '../base/text/lines.ts';
import { checkLineLimit, type SourceLine } from './outline.ts';

export class OutlineEditor {
  /** Both maps are keyed by line index. */
  readonly #replaced = new Map<number, string[]>();
  readonly #inserted = new Map<number, string[]>();

  constructor(
    private readonly source: string,
    readonly lines: readonly SourceLine[],
  ) {}

  replace({ index }: SourceLine, raw: string): void {
    this.#replaced.set(index, [raw]);
  }

  remove({ index }: SourceLine): void {
    this.#replaced.set(index, []);
  }

  insertAfter({ index }: SourceLine, raw: string): void {
    const inserted = this.#inserted.get(index) ?? [];
    inserted.push(raw);
    this.#inserted.set(index, inserted);
  }

  /** A new line gets the ending of the line that it replaces or follows. A file without a final newline gets none. */
  toText(): string {
    const defaultEnding = this.lines[0]?.ending === '\r' ? '\r' : detectLineEnding(this.source);
    const lines = this.lines.flatMap(({ index, raw, ending }) =>
      [...(this.#replaced.get(index) ?? [raw]), ...(this.#inserted.get(index) ?? [])].map((text) => ({
        text,
        ending: ending || defaultEnding,
      })),
    );
    const body = lines.map(({ text, ending }, at) => (at < lines.length - 1 ? text + ending : text)).join('');
    return splitBom(this.source)[0] + body;
  }
}

/** Refuses an edit that would make the file too long to read. */
export function assertWithinLineLimit(text: string, message: string): void {
  const tooLong = checkLineLimit(text);
  if (tooLong) throw new StewardError('limit', message, tooLong.message);
}

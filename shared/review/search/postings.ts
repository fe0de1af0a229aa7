// An inverted index of one field, scored by BM25+. MiniSearch's index has a Map for each word, and took 400 MB for
// 100,000 entries. This class stores one integer per word and entry, and uses MiniSearch's tree for prefixes and typos.
import SearchableMap from 'minisearch/SearchableMap';

const [SATURATION, LENGTH_SHARE, FLOOR] = [1.2, 0.7, 0.5];
/** A posting is an entry's id in the high bits, and the term's frequency in that entry in the low bits. */
const FREQUENCY_BITS = 3;
const MAX_FREQUENCY = 2 ** FREQUENCY_BITS - 1;

export class Postings {
  readonly #byTerm = new Map<string, number[]>();
  readonly #tree = new SearchableMap<true>();
  /** The number of distinct terms in each entry, by id. 0 for a removed entry. */
  readonly #lengths: number[] = [];
  #entries = 0;
  #totalLength = 0;

  /** Ids count up from 0. */
  add(id: number, terms: readonly string[]): void {
    let length = 0;
    for (const term of terms) {
      let postings = this.#byTerm.get(term);
      if (!postings) {
        this.#byTerm.set(term, (postings = []));
        this.#tree.set(term, true);
      }
      const last = postings.at(-1) ?? -1;
      if (last >> FREQUENCY_BITS !== id) {
        postings.push((id << FREQUENCY_BITS) + 1);
        length++;
      } else if ((last & MAX_FREQUENCY) < MAX_FREQUENCY) postings[postings.length - 1] = last + 1;
    }
    this.#lengths[id] = length;
    this.#totalLength += length;
    this.#entries++;
  }

  remove(id: number): void {
    this.#totalLength -= this.#lengths[id] ?? 0;
    this.#lengths[id] = 0;
    this.#entries--;
  }

  has(term: string): boolean {
    return this.#byTerm.get(term)?.some((posting) => this.#lengths[posting >> FREQUENCY_BITS]) ?? false;
  }

  findByPrefix(prefix: string): Iterable<string> {
    return this.#tree.atPrefix(prefix).keys();
  }

  findSimilar(term: string, maxEdits: number): [term: string, edits: number][] {
    return Array.from(this.#tree.fuzzyGet(term, maxEdits), ([other, [, edits]]) => [other, edits]);
  }

  /** Raises each entry's value in `scores` to its score for this term, if that is higher. */
  score(term: string, weight: number, scores: Float32Array): void {
    const postings = this.#byTerm.get(term) ?? [];
    let entryCount = 0;
    for (const posting of postings) if (this.#lengths[posting >> FREQUENCY_BITS]) entryCount++;
    const rarity = Math.log(1 + (this.#entries - entryCount + 0.5) / (entryCount + 0.5));
    const averageLength = this.#totalLength / this.#entries;
    for (const posting of postings) {
      const id = posting >> FREQUENCY_BITS;
      const frequency = posting & MAX_FREQUENCY;
      const damping = SATURATION * (1 - LENGTH_SHARE + (LENGTH_SHARE * (this.#lengths[id] ?? 0)) / averageLength);
      const score = weight * rarity * (FLOOR + (frequency * (SATURATION + 1)) / (frequency + damping));
      scores[id] = Math.max(scores[id] ?? 0, score);
    }
  }
}

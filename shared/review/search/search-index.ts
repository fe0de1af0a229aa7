import type { EntryStatus, SearchEntry } from './entry.ts';
import { Postings } from './postings.ts';
import { getSearchTerms, getSynonyms } from './terms.ts';

const STATUS_WEIGHTS: Record<EntryStatus, number> = { approved: 1, note: 0.9, unreviewed: 0.9, superseded: 0.5 };
/** The weight of each kind of match, relative to the exact word in an entry's text. */
const [HEADING, PREFIX, SYNONYM, TYPO] = [0.4, 0.5, 0.6, 0.7];
const MAX_TERMS = 40;

export interface SearchHit<Item> {
  readonly entry: Item;
  readonly score: number;
}

export interface EntryGroup<Item> {
  readonly version: string;
  read(): readonly Item[];
}

/** Kept in memory only and rebuilt from the files at each start, so there is no index on disk that could be damaged. */
export class SearchIndex<Item extends SearchEntry = SearchEntry> {
  #entries: (Item | undefined)[] = [];
  #removed = 0;
  #texts = new Postings();
  #headings = new Postings();
  readonly #groups = new Map<string, { version: string; ids: readonly number[] }>();

  #add(entry: Item): number {
    const id = this.#entries.push(entry) - 1;
    this.#texts.add(id, getSearchTerms(entry.text));
    this.#headings.add(id, getSearchTerms(entry.heading));
    return id;
  }

  /** Makes the index contain exactly these groups. A group is read only if its version has changed. */
  update(groups: ReadonlyMap<string, EntryGroup<Item>>): void {
    for (const [name, { version, ids }] of this.#groups) {
      if (groups.get(name)?.version === version) continue;
      for (const id of ids) {
        this.#texts.remove(id);
        this.#headings.remove(id);
        this.#entries[id] = undefined;
      }
      this.#removed += ids.length;
      this.#groups.delete(name);
    }
    // Removed entries still use memory until the index is rebuilt.
    if (this.#removed > this.#entries.length / 2) {
      [this.#entries, this.#removed, this.#texts, this.#headings] = [[], 0, new Postings(), new Postings()];
      this.#groups.clear();
    }
    for (const [name, group] of groups) {
      if (this.#groups.has(name)) continue;
      this.#groups.set(name, { version: group.version, ids: group.read().map((entry) => this.#add(entry)) });
    }
  }

  #has(term: string): boolean {
    return this.#texts.has(term) || this.#headings.has(term);
  }

  /** Splits an unknown compound such as "bubblewrap" into two words that the entries contain. */
  #splitCompound(term: string): string[] {
    for (let at = 4; !this.#has(term) && at <= term.length - 4; at++) {
      const parts = getSearchTerms(`${term.slice(0, at)} ${term.slice(at)}`);
      if (parts.length === 2 && parts.every((part) => this.#has(part))) return parts;
    }
    return [term];
  }

  /** The terms that match this one, with their weights: longer words, synonyms, and corrections of a typo. */
  #expandTerm(term: string): Map<string, number> {
    const synonyms = getSynonyms(term).filter((other) => this.#has(other));
    // Only a word that occurs nowhere can be a typo. A single Chinese character is a word, and is matched as a prefix.
    const isTypo = !this.#has(term) && synonyms.length === 0 && /^\p{L}{4,}$/u.test(term);
    const forms = new Map<string, number>();
    for (const field of [this.#texts, this.#headings]) {
      for (const [other, edits] of isTypo ? field.findSimilar(term, term.length > 5 ? 2 : 1) : [])
        forms.set(other, (TYPO * other.length) / (other.length + edits));
      for (const other of term.length > 3 || /^\p{sc=Han}$/u.test(term) ? field.findByPrefix(term) : [])
        forms.set(other, (PREFIX * other.length) / (other.length + 0.3 * (other.length - term.length)));
    }
    for (const other of synonyms) forms.set(other, SYNONYM);
    return forms.set(term, 1);
  }

  /** Scores by entry id: the sum of each term's best match. Matching several terms counts more than one rare term. */
  #scoreEntries(terms: readonly string[]): Float32Array {
    const zeros = (): Float32Array => new Float32Array(this.#entries.length);
    const [totals, matched, inText, inHeading] = [zeros(), zeros(), zeros(), zeros()];
    for (const term of terms) {
      for (const [form, weight] of this.#expandTerm(term)) {
        this.#texts.score(form, weight, inText);
        this.#headings.score(form, weight * HEADING, inHeading);
      }
      for (let id = 0; id < totals.length; id++) {
        const score = (inText[id] ?? 0) + (inHeading[id] ?? 0);
        totals[id] = (totals[id] ?? 0) + score;
        matched[id] = (matched[id] ?? 0) + Math.sign(score);
      }
      inText.fill(0);
      inHeading.fill(0);
    }
    return totals.map((total, id) => total * Math.sqrt(matched[id] ?? 0));
  }

  /** Best match first. */
  search(query: string, limit: number, filter: (entry: Item) => boolean = () => true): SearchHit<Item>[] {
    const scores = this.#scoreEntries(
      [...new Set(getSearchTerms(query).flatMap((term) => this.#splitCompound(term)))].slice(0, MAX_TERMS),
    );
    const hits: SearchHit<Item>[] = [];
    this.#entries.forEach((entry, id) => {
      const score = entry ? (scores[id] ?? 0) * STATUS_WEIGHTS[entry.status] : 0;
      if (!entry || score <= (hits[limit - 1]?.score ?? 0) || !filter(entry)) return;
      hits.splice(hits.findLastIndex((hit) => hit.score >= score) + 1, 0, { entry, score });
      hits.length = Math.min(hits.length, limit);
    });
    return hits;
  }
}

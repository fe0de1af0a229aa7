import { create } from 'zustand';

interface SearchState {
  readonly words: string;
  /** Empty for the whole fleet. */
  readonly agent: string;
  readonly isBriefing: boolean;
  readonly budget: number;
}

/** Kept outside the screen, so that the user can open a result and come back. */
export const useSearch = create<SearchState>(() => ({ words: '', agent: '', isBriefing: false, budget: 4_000 }));

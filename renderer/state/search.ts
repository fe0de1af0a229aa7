import { create } from 'zustand';

interface SearchState {
  readonly words: string;
  /** Empty for the whole fleet. */
  readonly agent: string;
  readonly isBriefing: boolean;
  readonly budget: number;
}

/** It outlasts the screen, so that one can open a result and come back. */
export const useSearch = create<SearchState>(() => ({ words: '', agent: '', isBriefing: false, budget: 4_000 }));

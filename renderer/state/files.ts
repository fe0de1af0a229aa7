import { create } from 'zustand';
import { persist } from 'zustand/middleware';

interface FilesState {
  /** For each project, the files that have an unsaved draft. The drafts themselves are in IndexedDB. */
  readonly unsaved: Readonly<Record<string, readonly string[]>>;
}

export const useFiles = create<FilesState>()(
  persist((): FilesState => ({ unsaved: {} }), { name: 'steward:files', version: 1 }),
);
addEventListener('storage', () => void useFiles.persist.rehydrate());

const NONE: readonly string[] = [];
export const useUnsavedPaths = (root: string): readonly string[] => useFiles((state) => state.unsaved[root] ?? NONE);

export function markUnsaved(root: string, path: string, isUnsaved: boolean): void {
  const { unsaved } = useFiles.getState();
  const paths = unsaved[root] ?? NONE;
  if (paths.includes(path) === isUnsaved) return;
  useFiles.setState({
    unsaved: { ...unsaved, [root]: isUnsaved ? [...paths, path] : paths.filter((each) => each !== path) },
  });
}

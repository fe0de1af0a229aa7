import { toProblem, type Problem } from '../../../shared/base/errors.ts';
import { callCommand } from '../../api/client.ts';
import { useAsyncAction } from '../../api/hooks.ts';
import { callWithUndo, refreshProject } from '../../state/project.ts';

interface Restore {
  readonly busy: boolean;
  readonly problem: Problem | undefined;
  /** `seen` is the file as it was shown, from `history.compare`. */
  readonly restore: (version: string, seen: string) => void;
}

/** `onChange` is called when the file is found to differ from what was shown: by this restore, or by whatever refused it. */
export function useRestore(root: string, path: string, onChange?: () => void): Restore {
  const { busy, problem, run } = useAsyncAction();
  async function restore(version: string, seen: string): Promise<void> {
    try {
      await callWithUndo('history.restore', { root, path, version, seen }, ({ changed, replaced, text }) =>
        changed
          ? {
              text: 'Restored.',
              undo: () => callCommand('files.restore', { root, files: [{ path, seen: text, text: replaced }] }),
            }
          : 'The file is so already.',
      );
      onChange?.();
    } catch (error) {
      if (toProblem(error).kind === 'outdated') await refreshProject().then(onChange);
      throw error;
    }
  }
  return { busy, problem, restore: (version, seen) => run(() => restore(version, seen)) };
}

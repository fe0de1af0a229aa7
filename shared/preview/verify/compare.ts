import { structuredPatch } from 'diff';
import type { Boot } from '../../runtimes/common/boot/boot.ts';
import type { SentPrompt } from '../../runtimes/common/verify/launch.ts';

/** With more edits than this, finding the shortest diff would take seconds. */
const MAX_EDITS = 3_000;

/** Lines that start with `-` are only in the preview, with `+` only in the real prompt, and with a space in both. */
export interface PromptHunk {
  readonly previewLine: number;
  readonly realLine: number;
  readonly lines: readonly string[];
}

export interface PromptComparison {
  readonly matches: boolean;
  readonly differences: readonly PromptHunk[];
  /** Files whose previewed text is not at the expected position in the real prompt. */
  readonly misplaced: readonly string[];
}

function diffPrompts(preview: string, real: string): PromptHunk[] {
  if (preview === real) return [];
  // Add a final newline to both, so that a newline on only one side shows as an empty line.
  const [before, after] = [preview && `${preview}\n`, real && `${real}\n`];
  const patch = structuredPatch('', '', before, after, '', '', { context: 2, maxEditLength: MAX_EDITS });
  if (patch)
    return patch.hunks.map((hunk) => ({ previewLine: hunk.oldStart, realLine: hunk.newStart, lines: hunk.lines }));
  const [ours, theirs] = [preview.split('\n'), real.split('\n')];
  const first = ours.findIndex((line, index) => line !== theirs[index]);
  const same = first < 0 ? ours.length : first;
  const lines = [...ours.slice(same).map((line) => `-${line}`), ...theirs.slice(same).map((line) => `+${line}`)];
  return [{ previewLine: same + 1, realLine: same + 1, lines }];
}

/** The app also shows each file's text separately from the prompt, so that text is checked too. */
function findMisplacedFiles(real: string, files: Boot['files']): string[] {
  let from = 0;
  return files.flatMap(({ name, injected, via }) => {
    if (injected === null) return [];
    const at = real.indexOf(injected, via ? 0 : from);
    if (at >= 0 && !via) from = at + injected.length;
    return at < 0 ? [name] : [];
  });
}

export function comparePrompts(
  preview: Pick<Boot, 'prompt' | 'files'>,
  sent: Pick<SentPrompt, 'prompt'>,
): PromptComparison {
  const differences = diffPrompts(preview.prompt, sent.prompt);
  const misplaced = findMisplacedFiles(sent.prompt, preview.files);
  return { matches: differences.length === 0 && misplaced.length === 0, differences, misplaced };
}

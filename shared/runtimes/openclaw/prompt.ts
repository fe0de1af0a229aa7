// Arranges the files as they appear in the system prompt.
import { baseName } from '../../base/paths/files.ts';
import type { BootFile } from '../common/boot/boot.ts';
import { toWorkspacePath } from './budget.ts';
import type { OpenClawRules } from './rules.ts';

const HEADING = '# Project Context';
const DYNAMIC_PREAMBLE =
  'The following frequently-changing project context files are kept below the cache boundary when possible:';

const getLowerCaseName = (file: BootFile): string => baseName(file.name).toLowerCase();

export function sortForPrompt(
  files: readonly BootFile[],
  { promptOrder, unsortedFiles }: OpenClawRules,
): readonly BootFile[] {
  if (!promptOrder) return files;
  const rank = (file: BootFile): number => {
    const at = promptOrder.findIndex((name) => name.toLowerCase() === getLowerCaseName(file));
    return at < 0 ? promptOrder.length : at;
  };
  return files.toSorted(
    (a, b) => rank(a) - rank(b) || (unsortedFiles.includes(baseName(a.name)) ? 0 : a.name.localeCompare(b.name, 'en')),
  );
}

export function withLastTrimmed(sent: readonly BootFile[], { trimsLastFile }: OpenClawRules): readonly BootFile[] {
  const last = sent.at(-1);
  if (!trimsLastFile || !last?.injected) return sent;
  const markers = last.markers.map((marker) => marker.trimEnd());
  return sent.with(-1, { ...last, injected: last.injected.trimEnd(), markers });
}

/** Leaves out OpenClaw's own sections, which come between the static files and the dynamic ones. */
export function formatProjectContext(sent: readonly BootFile[], rules: OpenClawRules, workspace: string): string {
  const getLines = ({ name, injected }: BootFile): string[] => [
    `## ${toWorkspacePath(workspace, name)}`,
    ...(injected ? [injected] : []),
  ];
  const section = (lines: readonly string[], files: readonly BootFile[]): string =>
    files.length === 0 ? '' : [...lines, ...files.flatMap(getLines), ''].join('\n');

  const dynamicFiles = sent.filter((file) => rules.dynamicFiles.includes(baseName(file.name)));
  const staticFiles = sent.filter((file) => !dynamicFiles.includes(file));
  const names = staticFiles.map(getLowerCaseName);
  const preamble = rules.preamble.flatMap(([line, needs]) => (!needs || names.includes(needs) ? [line] : []));
  return (
    section([HEADING, ...preamble], staticFiles) +
    section([staticFiles.length > 0 ? '\n# Dynamic Project Context' : HEADING, DYNAMIC_PREAMBLE], dynamicFiles)
  );
}

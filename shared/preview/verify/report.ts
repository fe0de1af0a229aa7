// The result of a verification, and the report about it.
import type { Problem } from '../../base/errors.ts';
import { SESSION_LABELS } from '../../base/sessions.ts';
import { formatList, pickApplicable, pluralize } from '../../base/text/format.ts';
import type { Boot } from '../../runtimes/common/boot/boot.ts';
import { getProfile } from '../../runtimes/runtimes.ts';
import type { PromptComparison } from './compare.ts';
import { formatPromptDiff } from './format-diff.ts';

export interface Verification extends PromptComparison {
  readonly preview: Boot;
  readonly realPrompt: string;
  /** The version of the runtime that ran. */
  readonly installed: string;
  /** Why the runtime could not be cut off from the network. Undefined if it was. */
  readonly isolationFailure: string | undefined;
  /** Boot files that the runtime wrote or deleted before it sent the prompt. */
  readonly seeded: readonly string[];
  /** Files that load differently in the original folder and in the copy, so the result says nothing about them. */
  readonly unverifiedFiles: readonly string[];
}

const getVerifiedRuntimeTitle = ({ preview }: Verification): string => getProfile(preview.runtime).title;

export function listVerificationNotes(result: Verification): string[] {
  const { preview, installed, seeded, unverifiedFiles, isolationFailure } = result;
  return pickApplicable([
    [
      preview.version !== installed,
      `The install is ${installed}, and the preview is of ${preview.version}, as you asked`,
    ],
    [isolationFailure, `The runtime could reach the network: ${isolationFailure}`],
    [
      seeded.length > 0,
      `${getVerifiedRuntimeTitle(result)} set up ${formatList(seeded)} by itself when it started, and may do the same in your folder. The preview includes that change`,
    ],
    [
      unverifiedFiles.length > 0,
      `Not verified, because it loads differently in the copy: ${formatList(unverifiedFiles)}`,
    ],
  ]);
}

export function formatVerification(result: Verification): string[] {
  const { preview, matches, differences, misplaced } = result;
  const loaded = preview.files.filter((file) => file.injected !== null && file.status !== 'missing');
  const cut = loaded.filter((file) => file.status === 'cut').length;
  const size = `${pluralize(loaded.length, 'file')}${cut > 0 ? ` (${cut} cut)` : ''}, ${pluralize(preview.prompt.length, 'character')}`;
  const notes = listVerificationNotes(result);
  return [
    `${getVerifiedRuntimeTitle(result)} ${result.installed}, ${SESSION_LABELS[preview.session].toLowerCase()}`,
    matches ? `The preview matches the real prompt: ${size}.` : 'The preview differs from the real prompt.',
    ...(differences.length > 0 ? ['', ...formatPromptDiff(differences)] : []),
    ...(misplaced.length > 0 ? ['', `Not sent as the preview lists it: ${formatList(misplaced)}`] : []),
    ...(notes.length > 0 ? ['', 'Notes:', ...notes.map((note) => `- ${note}`)] : []),
  ];
}

export function getVerificationProblem(result: Verification, savedPath: string | undefined): Problem | undefined {
  if (result.matches) return undefined;
  const { preview, installed } = result;
  const message = `The preview differs from what ${getVerifiedRuntimeTitle(result)} ${installed} sent.`;
  const report = savedPath
    ? `Report it with ${savedPath}`
    : 'Run again with --save FILE, and report it with that recording';
  const next =
    preview.version === installed
      ? `${report}, which contains the text of your files.`
      : `Leave @${preview.version} out of --runtime, to preview the version that is installed.`;
  return { kind: 'outdated', message, next };
}

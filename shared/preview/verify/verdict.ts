// The result of a verification, and the report about it.
import type { Problem } from '../../base/errors.ts';
import { count, listed, thoseThatHold } from '../../base/text/wording.ts';
import { SESSION_NAMES } from '../../base/sessions.ts';
import type { Boot } from '../../runtimes/common/boot/boot.ts';
import { profileFor } from '../../runtimes/runtimes.ts';
import type { Comparison } from './compare.ts';
import { showDifferences } from './show.ts';

export interface Verification extends Comparison {
  readonly preview: Boot;
  readonly realPrompt: string;
  readonly installed: string;
  readonly exposedBecause: string | undefined;
  /** Boot files that the runtime wrote or deleted before it sent the prompt. */
  readonly seeded: readonly string[];
  /** Files that load differently in the original folder and in the copy, so the result says nothing about them. */
  readonly unlikeOriginal: readonly string[];
}

const titleOf = ({ preview }: Verification): string => profileFor(preview.runtime).title;

export function notesOn(found: Verification): string[] {
  const { preview, installed, seeded, unlikeOriginal, exposedBecause } = found;
  return thoseThatHold([
    [preview.version !== installed, `The install is ${installed}, and the preview is of ${preview.version}, as named`],
    [exposedBecause, `The runtime could reach the network: ${exposedBecause}`],
    [
      seeded.length > 0,
      `${titleOf(found)} set up ${listed(seeded)} by itself as it started, and may do so in your folder: the preview is of the copy with that done`,
    ],
    [unlikeOriginal.length > 0, `Not verified, since it loads otherwise in the copy: ${listed(unlikeOriginal)}`],
  ]);
}

export function describe(found: Verification): string[] {
  const { preview, matches, differences, misplaced } = found;
  const loaded = preview.files.filter((file) => file.injected !== null && file.status !== 'missing');
  const cut = loaded.filter((file) => file.status === 'cut').length;
  const size = `${count(loaded.length, 'file')}${cut > 0 ? ` (${cut} cut)` : ''}, ${count(preview.prompt.length, 'character')}`;
  const notes = notesOn(found);
  return [
    `${titleOf(found)} ${found.installed}, ${SESSION_NAMES[preview.session].toLowerCase()}`,
    matches ? `The preview matches the real prompt: ${size}.` : 'The preview differs from the real prompt.',
    ...(differences.length > 0 ? ['', ...showDifferences(differences)] : []),
    ...(misplaced.length > 0 ? ['', `Not sent as the preview lists it: ${listed(misplaced)}`] : []),
    ...(notes.length > 0 ? ['', 'Notes:', ...notes.map((note) => `- ${note}`)] : []),
  ];
}

export function problemWith(found: Verification, saved: string | undefined): Problem | undefined {
  if (found.matches) return undefined;
  const { preview, installed } = found;
  const message = `The preview differs from what ${titleOf(found)} ${installed} sent`;
  const report = saved ? `Report it with ${saved}` : 'Run again with --save FILE, and report it with that recording';
  return {
    kind: 'outdated',
    message: `${message}.`,
    next:
      preview.version === installed
        ? `${report}, which holds the text of your files.`
        : `Leave @${preview.version} out of --runtime, to preview the version that is installed.`,
  };
}

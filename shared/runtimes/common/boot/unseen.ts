// Computes a boot when Steward cannot read every file.
import { inMegabytes, LIMITS } from '../../../base/limits.ts';
import { pickFiles } from '../../../base/paths/paths.ts';
import { listed } from '../../../base/text/wording.ts';
import { fileIn, isTried, type Boot, type BootFile, type BootSource, type Oddity, type Profile } from './boot.ts';
import type { Session } from '../../../base/sessions.ts';

export const ODDITY_WORDS: Record<Oddity, string> = {
  'too-large': `it is over ${inMegabytes(LIMITS.fileBytes)}`,
  unreadable: 'it cannot be read',
  'link-inside': 'it is a symbolic link',
  'link-outside': 'it is, or lies behind, a symbolic link',
  'hard-link': 'it is hard-linked',
  'odd-name': 'its name holds a backslash, a control character or bytes that are not UTF-8',
};

const ODDITY_CURES: Partial<Record<Oddity, string>> = {
  'too-large': `On its machine, split the file, or bring it under ${inMegabytes(LIMITS.fileBytes)}.`,
  unreadable: 'On its machine, make it an ordinary file that the user who runs sync can read.',
  'odd-name': 'On its machine, rename the file.',
};

export const oddityCure = (oddity: Oddity): string =>
  ODDITY_CURES[oddity] ?? 'On its machine, put an ordinary file in the link’s place.';

/** Why Steward cannot see a file, without a full stop. Undefined if it can. */
export function whyUnseen({ files, oddities }: BootSource, name: string): string | undefined {
  const oddity = files[name] === null ? oddities[name] : undefined;
  return oddity && `Steward cannot see ${name}: ${ODDITY_WORDS[oddity]}`;
}

/** Longer than any budget, but not so long that a runtime refuses it. Its lines are rules, so it also fills a digest. */
const longText = (): string =>
  Array.from(
    { length: 3_000 },
    (_, n) => `- Never ${n} ${'x'.repeat(90)}
`,
  ).join('');

const unknown = (file: BootFile, reason: string): BootFile => ({
  ...file,
  status: 'unknown',
  reason,
  survival: 0,
  kept: [],
  rewritten: [],
  removed: [],
});

/**
 * The profile's boot, with the status `unknown` for each file that the session would load but Steward cannot see,
 * and for each file that fits only if those files are short.
 */
export function bootFrom(profile: Profile, source: BootSource, session: Session): Boot {
  const boot = profile.boot(source, session);
  const unseen = Object.keys(source.oddities).filter(
    (name) =>
      whyUnseen(source, name) &&
      source.oddities[name] !== 'odd-name' &&
      (profile.rooted ? source.isReported : profile.mayLoad(name, source.settings)),
  );
  if (unseen.length === 0) return boot;

  const long = longText();
  const files = { ...source.files, ...Object.fromEntries(unseen.map((name) => [name, long])) };
  const longest = profile.boot({ ...source, files }, session);
  // In a local folder, Steward knows that a refused file does not load. A machine's report has too little detail for that.
  const oddities = pickFiles(source.oddities, (name) => !unseen.includes(name));
  const ordinary = source.isReported ? profile.boot({ ...source, files, oddities }, session) : longest;
  const wanted = unseen.filter(
    (name) =>
      [boot, ordinary].some((each) => each.files.some((file) => file.name === name && isTried(file))) ||
      (profile.rooted && profile.bootFiles.includes(name)),
  );
  if (wanted.length === 0) return boot;
  return {
    ...boot,
    files: boot.files.map((file) => {
      if (wanted.includes(file.name)) return unknown(file, whyUnseen(source, file.name) ?? file.reason);
      return file.status === 'whole' && fileIn(longest, file.name)?.status !== 'whole'
        ? unknown(file, `The room left for it depends on ${listed(wanted)}, which Steward cannot see`)
        : file;
    }),
  };
}

/** True if no figure can be given for the whole boot. */
export const isUncertain = (boot: Boot): boolean =>
  boot.unheard !== undefined || boot.files.some(({ status }) => status === 'unknown');

/** An outdated report from a machine is still used to check a deployment, but is not displayed as fact. */
export const asShown = ({ unheard }: Boot, file: BootFile): BootFile =>
  unheard && isTried(file) ? unknown(file, unheard) : file;

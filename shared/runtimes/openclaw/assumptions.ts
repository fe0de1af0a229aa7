import { formatList } from '../../base/text/format.ts';
import type { BootFile } from '../common/boot/boot.ts';
import { getRecordedRelease, hasMemoryGuard } from './releases.ts';
import { isSetUp, type OpenClawBoot } from './selection.ts';

/** What this boot assumes, or cannot know from the workspace alone. */
export function listOpenClawAssumptions(source: OpenClawBoot, files: readonly BootFile[]): string[] {
  const { version, release, session, settings } = source;
  const sent = files.filter((file) => file.injected !== null);
  const guardedNames = sent.map((file) => file.name).filter((name) => name === 'MEMORY.md' || name === 'USER.md');
  const templateNames = sent
    .filter(({ name, status }) => status === 'missing' && release.templateFiles.includes(name))
    .map((file) => file.name);
  const refusedFiles = sent.filter(({ name }) => ['unreadable', 'hard-link'].includes(source.skipReasons[name] ?? ''));

  const nearest = getRecordedRelease(version).version;
  const changes =
    release.evidence === 'read' ? `, plus the changes found in the source code up to ${release.version}` : '';

  return [
    version !== nearest && `OpenClaw ${version} was not recorded: these are the rules of ${nearest}${changes}`,
    templateNames.length > 0 &&
      !settings.skipSetup &&
      `OpenClaw will write its own template for ${formatList(templateNames)} at the next turn, and send that in place of the placeholder`,
    release.setupFileMode === 'until-done' &&
      'BOOTSTRAP.md' in source.files &&
      `First-run setup is assumed to be ${isSetUp(source) ? 'done' : 'unfinished'}. Only OpenClaw’s own state can confirm that`,
    hasMemoryGuard(version) &&
      guardedNames.length > 0 &&
      `Steward assumes that OpenClaw has not dropped ${formatList(guardedNames, 'or')} after an outside edit. Only OpenClaw’s own records can confirm that`,
    settings.extraFiles?.length && 'The agent runs under the gateway: extra files do not load under `agent --local`',
    release.hasInjectionSetting &&
      settings.injection === 'continuation-skip' &&
      'This is the first turn: the config skips these files on later ones',
    !release.rereadsEachTurn &&
      'The session is new: this version keeps the text that a session started with until /new',
    refusedFiles.length > 0 &&
      `The wording of the [UNREADABLE] placeholder for ${formatList(refusedFiles.map((file) => file.name))} was not recorded`,
    release.hasInjectionSetting &&
      settings.injection === 'never' &&
      'The effect of contextInjection is based on the source code, and was not recorded',
    session === 'heartbeat' && 'The heartbeat runs with full context, not with lightContext',
    (session === 'heartbeat' || session === 'after-compaction') &&
      'This session kind is based on the source code, and was not recorded',
    session === 'after-compaction' &&
      'The main session was compacted: its files are loaded again, and any repeated sections follow them in a message that ends with the time',
  ].filter((note) => typeof note === 'string');
}

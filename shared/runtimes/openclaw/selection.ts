import { memoize } from '../../base/memoize.ts';
import { baseName } from '../../base/paths/files.ts';
import { compileRuntimeGlob } from '../../base/paths/glob.ts';
import { SESSION_LABELS, type SessionKind } from '../../base/sessions.ts';
import type { BootSource } from '../common/boot/boot.ts';
import type { BootSettings } from '../common/boot/settings.ts';
import type { OpenClawRelease } from './releases.ts';

/** The inputs of one boot. */
export interface OpenClawBoot extends BootSource {
  readonly version: string;
  readonly release: OpenClawRelease;
  readonly session: SessionKind;
}

/** Cached, because every file of a workspace is matched against the same few globs. */
const getGlobMatcher = memoize((glob: string) => compileRuntimeGlob(glob.replace(/^\.\//, '')));

export const isExtraFile = (path: string, settings: BootSettings): boolean =>
  (settings.extraFiles ?? []).some((glob) => getGlobMatcher(glob)(path));

/** Every path that this release looks for in any session, in budget order. Paths from the extra-files hook come last. */
export function listBootPaths({ release, files, settings }: OpenClawBoot): string[] {
  const usesLowerCase = release.readsLowerCaseMemory && !('MEMORY.md' in files) && 'memory.md' in files;
  const roots = release.files.map((name) => (name === 'MEMORY.md' && usesLowerCase ? 'memory.md' : name));
  const names = release.readsLowerCaseMemory ? [...release.files, 'memory.md'] : release.files;
  const loadable = Object.keys(files).filter((path) => names.includes(baseName(path)));
  const extras = (settings.extraFiles ?? []).flatMap((glob) => loadable.filter(getGlobMatcher(glob)).toSorted());
  return [...new Set([...roots, ...extras])];
}

/** OpenClaw considers setup done once the workspace has been used. With `skipBootstrap`, it never runs that check. */
export const isSetUp = ({ files, settings }: BootSource): boolean =>
  !settings.skipSetup &&
  Object.keys(files).some((path) => /^(?:(?:SOUL|IDENTITY|USER|MEMORY)\.md$|memory\/)/.test(path));

/** Why this session leaves out a file that other sessions load. Undefined if it loads the file. */
export function explainLeftOutOfSession(path: string, source: OpenClawBoot): string | undefined {
  const { release, session } = source;
  if (release.hasInjectionSetting && source.settings.injection === 'never')
    return 'The config sets contextInjection to "never"';
  const sessionFiles = release.filesBySession[session];
  if (sessionFiles && !sessionFiles.includes(baseName(path)))
    return `${SESSION_LABELS[session]} runs load only ${sessionFiles.join(', ')}`;
  if (path === 'MEMORY.md' && release.sessionsWithoutMemory.includes(session))
    return 'Not loaded in groups or channels';
  const heartbeatOff = release.hasHeartbeatSetting && source.settings.heartbeatOff && session !== 'heartbeat';
  if (heartbeatOff && baseName(path) === 'HEARTBEAT.md') return 'The config disables the heartbeat or its prompt';
  if (path === 'BOOTSTRAP.md' && release.setupFileMode === 'until-done' && isSetUp(source))
    return 'Shown only until first-run setup is done';
  return undefined;
}

/** Why no session loads this file. */
export function explainNeverLoaded(path: string, { release, settings }: OpenClawBoot): string {
  const retiredIn = release.retiredFiles[path];
  if (retiredIn) return `OpenClaw stopped loading this file in version ${retiredIn}`;
  if (path === 'memory.md' && release.readsLowerCaseMemory) return 'MEMORY.md is loaded in its place';
  const correctName = release.files.find((name) => name.toLowerCase() === path.toLowerCase());
  if (correctName) return `The name must be spelled ${correctName}`;
  if (isExtraFile(path, settings)) return 'The extra-files hook loads only files that have the name of a boot file';
  if (path.startsWith('memory/')) return 'Read on demand, never at boot';
  return path.includes('/') ? 'No file in this folder is read at boot' : 'Not one of the names that are read at boot';
}

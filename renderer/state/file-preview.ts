// Previews how much of one file reaches one member's prompt, using the unsaved text in the editor.
import { useMemo } from 'react';
import { SHARED_FOLDER } from '../../shared/base/paths/fleet-layout.ts';
import type { SessionKind } from '../../shared/base/sessions.ts';
import { getLineNumber } from '../../shared/base/text/lines.ts';
import { bootForecast, buildForecast, getBlockInclusion, type Forecast } from '../../shared/preview/boot/forecast.ts';
import type { BootInput } from '../../shared/preview/boot/input.ts';
import { checkForecastPins, findPinnedFile, getPins, type PinState } from '../../shared/preview/pins/check.ts';
import { findPinPassages } from '../../shared/preview/pins/locate.ts';
import { findBootFile, type BootFile } from '../../shared/runtimes/common/boot/boot.ts';
import {
  findCutRanges,
  findLostSections,
  getLineCoverage,
  type CutRange,
  type LineCoverage,
  type LostSection,
} from '../../shared/runtimes/common/boot/coverage.ts';
import type { Pin } from '../../shared/sync/fleet/pin.ts';
import type { BootPreview } from './boot-preview.ts';
import { resolveSession, useBoot } from './boot.ts';
import type { LoadedProject, ProjectMember } from './project.ts';

/** A pin in the open file, with the lines that it matches, counted from 0. */
interface FilePin extends PinState {
  readonly lines: readonly number[];
}

export interface FilePreview extends BootPreview {
  /** The file's path in the workspace. */
  readonly name: string;
  /** Undefined if the member does not get this file, or gets another with the same name. */
  readonly file: BootFile | undefined;
  readonly fates: readonly LineCoverage[];
  readonly pins: readonly FilePin[];
  readonly cuts: readonly CutRange[];
  readonly sections: readonly LostSection[];
}

export const isSharedFile = (project: LoadedProject, path: string): boolean =>
  project.kind === 'fleet' && path.startsWith(SHARED_FOLDER);

export const findFileOwner = (project: LoadedProject, path: string): ProjectMember | undefined =>
  (project.members as readonly ProjectMember[]).findLast((member) => path.startsWith(member.folder));

export const getDisplayName = (project: LoadedProject, path: string): string =>
  path.slice(isSharedFile(project, path) ? SHARED_FOLDER.length : (findFileOwner(project, path)?.folder.length ?? 0));

/** A project file's name in the workspace. For a coding agent, it starts with a root such as `@home`. */
export const getWorkspaceFileName = (project: LoadedProject, { sources }: Forecast, path: string): string =>
  Object.keys(sources).find((name) => sources[name] === path) ?? getDisplayName(project, path);

function locatePins(forecast: Forecast, pins: readonly Pin[], name: string, text: string): FilePin[] {
  return checkForecastPins(forecast, pins)
    .filter(({ file, pin }) => (file ?? findPinnedFile(forecast, pin.file)) === name)
    .map((state) => ({
      ...state,
      lines: findPinPassages(state.pin, text).flatMap(([first]) => (first ? getLineNumber(text, first.from) - 1 : [])),
    }));
}

/** An open file. `member` is the agent or workspace whose prompt is previewed. */
export interface FileProps {
  readonly project: LoadedProject;
  readonly member: ProjectMember | undefined;
  readonly path: string;
}

export function previewDraft(bootInput: BootInput, path: string, text: string, session: SessionKind): BootPreview {
  const forecast = buildForecast(bootInput, { drafts: { [path]: text }, editsMade: true });
  return { forecast, boot: bootForecast(forecast, resolveSession(forecast.profile, session)) };
}

export function useFilePreview({ project, member, path }: FileProps, text: string): FilePreview | undefined {
  const session = useBoot((state) => state.session);
  return useMemo(() => {
    if (!member) return undefined;
    const { forecast, boot } = previewDraft(member.bootInput, path, text, session);
    const name = getWorkspaceFileName(project, forecast, path);
    const file = forecast.sources[name] === path ? findBootFile(boot, name) : undefined;
    const carrier =
      file && getBlockInclusion(forecast, name) === 'full' ? findBootFile(boot, forecast.profile.blockFile) : file;
    const fates = carrier ? getLineCoverage(text, forecast.source.files[carrier.name] ?? '', carrier) : [];
    const pins = file ? locatePins(forecast, getPins(member.bootInput), name, text) : [];
    const [cuts, sections] = [findCutRanges(text, fates), findLostSections(text, fates)];
    return { forecast, boot, name, file, fates, pins, cuts, sections };
  }, [project, member, path, text, session]);
}

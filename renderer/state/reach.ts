// How far one file of the project gets in one member's boot, for the text as it is being typed.
import { useMemo } from 'react';
import { SHARED_FOLDER } from '../../shared/base/paths/fleet-layout.ts';
import { lineAt } from '../../shared/base/text/lines.ts';
import { bootOf, carriedIn, forecastOf, type Forecast } from '../../shared/preview/boot/forecast.ts';
import { pinnedFile, pinsOf, pinStatesIn, type PinState } from '../../shared/preview/pins/check.ts';
import { passagesOf } from '../../shared/preview/pins/locate.ts';
import { fileIn, type BootFile } from '../../shared/runtimes/common/boot/boot.ts';
import type { Session } from '../../shared/base/sessions.ts';
import {
  cutsOf,
  lineFates,
  lostSections,
  type Cut,
  type LineFate,
  type LostSection,
} from '../../shared/runtimes/common/boot/coverage.ts';
import type { Pin } from '../../shared/sync/fleet/pin.ts';
import { sessionFor, useBoot } from './boot.ts';
import type { Outlook } from './outlook.ts';
import type { Member, Project } from './project.ts';

/** A pin of the open file, with the lines that it names there, counted from 0. */
export interface PlacedPin extends PinState {
  readonly lines: readonly number[];
}

export interface Reach extends Outlook {
  /** The file's path in the workspace. */
  readonly name: string;
  /** Absent where the member gets another file of that name instead, or none. */
  readonly file: BootFile | undefined;
  readonly fates: readonly LineFate[];
  readonly pins: readonly PlacedPin[];
  readonly cuts: readonly Cut[];
  readonly sections: readonly LostSection[];
}

export const isShared = (project: Project, path: string): boolean =>
  project.kind === 'fleet' && path.startsWith(SHARED_FOLDER);

export const ownerOf = (project: Project, path: string): Member | undefined =>
  (project.members as readonly Member[]).findLast((member) => path.startsWith(member.folder));

export const nameIn = (project: Project, path: string): string =>
  path.slice(isShared(project, path) ? SHARED_FOLDER.length : (ownerOf(project, path)?.folder.length ?? 0));

/** What the workspace calls a file of the project. A coding agent gets the fleet's files under a root. */
export const workspaceName = (project: Project, { sources }: Forecast, path: string): string =>
  Object.keys(sources).find((name) => sources[name] === path) ?? nameIn(project, path);

function pinsIn(forecast: Forecast, pins: readonly Pin[], name: string, text: string): PlacedPin[] {
  return pinStatesIn(forecast, pins)
    .filter(({ file, pin }) => (file ?? pinnedFile(forecast, pin.file)) === name)
    .map((state) => ({
      ...state,
      lines: passagesOf(state.pin, text).flatMap(([first]) => (first ? lineAt(text, first.from) - 1 : [])),
    }));
}

function reachOf(project: Project, { subject }: Member, path: string, text: string, session: Session): Reach {
  const forecast = forecastOf(subject, { drafts: { [path]: text }, owedMade: true });
  const boot = bootOf(forecast, sessionFor(forecast.profile, session));
  const name = workspaceName(project, forecast, path);
  const file = forecast.sources[name] === path ? fileIn(boot, name) : undefined;
  const carrier = file && carriedIn(forecast, name) === 'full' ? fileIn(boot, forecast.profile.blockFile) : file;
  const fates = carrier ? lineFates(text, forecast.source.files[carrier.name] ?? '', carrier) : [];
  const pins = file ? pinsIn(forecast, pinsOf(subject), name, text) : [];
  return { forecast, boot, name, file, fates, pins, cuts: cutsOf(text, fates), sections: lostSections(text, fates) };
}

export function useReach(project: Project, member: Member | undefined, path: string, text: string): Reach | undefined {
  const session = useBoot((state) => state.session);
  return useMemo(() => member && reachOf(project, member, path, text, session), [project, member, path, text, session]);
}

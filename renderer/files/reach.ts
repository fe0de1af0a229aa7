// How far one file of the project gets in one member's boot, for the text as it is being typed.
import { useMemo } from 'react';
import { fileIn, type BootFile, type Session } from '../../shared/boot/boot.ts';
import {
  cutsOf,
  lineFates,
  lostSections,
  type Cut,
  type LineFate,
  type LostSection,
} from '../../shared/boot/coverage.ts';
import { bootOf, forecastOf } from '../../shared/boot/subject.ts';
import { SHARED_FOLDER } from '../../shared/fleet/layout.ts';
import type { Outlook } from '../boot/outlook.ts';
import { chosenRuntime, useBoot } from '../boot/store.ts';
import type { Member, Project } from '../project/store.ts';

export interface Reach extends Outlook {
  /** The file's path in the workspace. */
  readonly name: string;
  /** Absent where the member gets another file of that name instead, or none. */
  readonly file: BootFile | undefined;
  readonly fates: readonly LineFate[];
  readonly cuts: readonly Cut[];
  readonly sections: readonly LostSection[];
}

export const isShared = (project: Project, path: string): boolean =>
  project.kind === 'fleet' && path.startsWith(SHARED_FOLDER);

export const ownerOf = (project: Project, path: string): Member | undefined =>
  (project.members as readonly Member[]).findLast((member) => path.startsWith(member.folder));

export const nameIn = (project: Project, path: string): string =>
  path.slice(isShared(project, path) ? SHARED_FOLDER.length : (ownerOf(project, path)?.folder.length ?? 0));

function reachOf(
  project: Project,
  member: Member,
  path: string,
  text: string,
  session: Session,
  runtime: string | undefined,
): Reach {
  const forecast = forecastOf(member.subject, { runtime, drafts: { [path]: text }, owedMade: true });
  const boot = bootOf(forecast, session);
  const name = nameIn(project, path);
  const file = forecast.sources[name] === path ? fileIn(boot, name) : undefined;
  const carrier = file && forecast.block?.carried[name] === 'full' ? fileIn(boot, forecast.profile.blockFile) : file;
  const fates = carrier ? lineFates(text, forecast.source.files[carrier.name] ?? '', carrier) : [];
  return { forecast, boot, name, file, fates, cuts: cutsOf(text, fates), sections: lostSections(text, fates) };
}

export function useReach(project: Project, member: Member | undefined, path: string, text: string): Reach | undefined {
  const session = useBoot((state) => state.session);
  const runtime = useBoot((state) => member && chosenRuntime(state, project, member));
  return useMemo(
    () => member && reachOf(project, member, path, text, session, runtime),
    [project, member, path, text, session, runtime],
  );
}

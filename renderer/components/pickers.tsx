import type { ReactNode } from 'react';
import { SESSION_LABELS } from '../../shared/base/sessions.ts';
import type { Profile } from '../../shared/runtimes/common/boot/boot.ts';
import { formatProfileTitle, formatRuntimeSpec, getProfile, listRuntimeSpecs } from '../../shared/runtimes/runtimes.ts';
import { setFolderRuntime, useBoot, useSession } from '../state/boot.ts';
import { refreshProject, type LoadedProject, type ProjectMember } from '../state/project.ts';
import { Select } from '../ui/Select.tsx';

export function SessionPicker({ profile }: { profile: Profile }): ReactNode {
  return (
    <Select
      label="Session"
      value={useSession(profile)}
      options={profile.sessions.map((each) => [each, SESSION_LABELS[each]])}
      onChange={(next) => useBoot.setState({ session: next })}
    />
  );
}

type RuntimeOptions = (readonly [spec: string, title: string])[];

/** `extra` adds profiles that are not in Steward's list, such as a version that was never recorded. */
export function getRuntimeOptions(...extra: readonly Profile[]): RuntimeOptions {
  const profiles = [...listRuntimeSpecs().map((spec) => getProfile(spec)), ...extra];
  return [...new Map(profiles.map((profile) => [formatRuntimeSpec(profile), formatProfileTitle(profile)]))];
}

/** The versions of one runtime. */
export const getVersionOptions = (profile: Profile, ...extra: readonly Profile[]): RuntimeOptions =>
  getRuntimeOptions(profile, ...extra).filter(([spec]) => spec.split('@')[0] === profile.runtime);

/** Chooses the runtime of a workspace in a plain folder. */
export function FolderRuntimePicker({ project, member }: { project: LoadedProject; member: ProjectMember }): ReactNode {
  const profile = getProfile(member.bootInput.runtime);
  function choose(runtime: string): void {
    setFolderRuntime(project.root, member.folder, runtime);
    void refreshProject();
  }
  return (
    <Select label="Runtime" value={formatRuntimeSpec(profile)} options={getRuntimeOptions(profile)} onChange={choose} />
  );
}

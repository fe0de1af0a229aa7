import type { ReactNode } from 'react';
import { SESSION_NAMES } from '../../shared/base/sessions.ts';
import type { Profile } from '../../shared/runtimes/common/boot/boot.ts';
import { knownSpecs, profileFor, specOf, titleOf } from '../../shared/runtimes/runtimes.ts';
import { chooseRuntime, useBoot, useSession } from '../state/boot.ts';
import { refresh, type Member, type Project } from '../state/project.ts';
import { Select } from '../ui/Select.tsx';

export function SessionPicker({ profile }: { profile: Profile }): ReactNode {
  return (
    <Select
      label="Session"
      value={useSession(profile)}
      options={profile.sessions.map((each) => [each, SESSION_NAMES[each]])}
      onChange={(next) => useBoot.setState({ session: next })}
    />
  );
}

type Options = (readonly [spec: string, title: string])[];

/** `also` are profiles to offer though Steward lists none such, as a version that was not recorded. */
export function runtimeOptions(...also: readonly Profile[]): Options {
  const profiles = [...knownSpecs().map((spec) => profileFor(spec)), ...also];
  return [...new Map(profiles.map((profile) => [specOf(profile), titleOf(profile)]))];
}

/** The versions of one runtime. */
export const versionOptions = (own: Profile, ...also: readonly Profile[]): Options =>
  runtimeOptions(own, ...also).filter(([spec]) => spec.split('@')[0] === own.runtime);

/** Which runtime a plain folder's workspace is for. */
export function FolderRuntimePicker({ project, member }: { project: Project; member: Member }): ReactNode {
  const profile = profileFor(member.subject.runtime);
  function choose(runtime: string): void {
    chooseRuntime(project.root, member.folder, runtime);
    void refresh();
  }
  return <Select label="Runtime" value={specOf(profile)} options={runtimeOptions(profile)} onChange={choose} />;
}

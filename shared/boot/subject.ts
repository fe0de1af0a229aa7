import { pickFiles, withEdits, type Edits } from '../files/paths.ts';
import { agentFolder, SHARED_FOLDER } from '../fleet/layout.ts';
import type { FleetFiles } from '../fleet/render.ts';
import { advance, planFor, withBootBlock } from '../sync/machine.ts';
import type { Disk, Snapshot } from '../sync/snapshot.ts';
import { unsentFor, type Standing } from '../sync/steward.ts';
import { listed } from '../text/wording.ts';
import { CARRIED_WORDS, type BootBlock } from './block.ts';
import type { Boot, BootSource, Profile, Session } from './boot.ts';
import { profileFor } from './runtimes.ts';
import type { BootSettings } from './settings.ts';

/** Something that boots, with all that it takes to work its boot out again after a keystroke. */
export type Subject = FolderSubject | AgentSubject;

export interface FolderSubject {
  readonly kind: 'folder';
  readonly runtime: string;
  /** Its place in the open folder, ending in `/`; empty if it is that folder. */
  readonly folder: string;
  readonly source: BootSource;
  /** Whether the limits come from the runtime's config. */
  readonly configured: boolean;
  /** What the version rests on, if nobody named one. */
  readonly guess?: string;
  readonly assumptions: readonly string[];
}

export interface AgentSubject {
  readonly kind: 'agent';
  readonly runtime: string;
  readonly standing: Standing;
  readonly fleet: FleetFiles;
  /** The workspace's other files, whose text no session loads. */
  readonly unread: readonly string[];
  readonly today: string;
}

/** A workspace as it will be on disk. */
export interface Forecast {
  readonly profile: Profile;
  readonly source: BootSource;
  readonly configured: boolean;
  readonly assumptions: readonly string[];
  readonly block?: BootBlock;
  /** For each file of the workspace, the file in the open project that it comes from. */
  readonly sources: Readonly<Record<string, string>>;
  /** Guarded files whose edit waits for the agent. */
  readonly owed: readonly string[];
}

export interface ForecastOptions {
  readonly runtime?: string;
  /** Unsaved texts, by their paths in the open project. */
  readonly drafts?: Edits;
  /** Show guarded files as they will be once the agent has made the edits that it owes. */
  readonly owedMade?: boolean;
  /** In place of what the agent's machine reported. */
  readonly settings?: BootSettings;
  readonly at?: string;
}

export const NO_CONFIG = 'No config was given: default limits';
const USUAL_PATH = '/home/agent/.openclaw/workspace';

export function sourceOf(
  snapshot: Snapshot,
  disk: Disk,
  profile: Profile,
  today: string,
  unread: readonly string[] = [],
): BootSource {
  const names = [...unread, ...Object.keys(snapshot.skipped)];
  return {
    files: { ...Object.fromEntries(names.map((path) => [path, null])), ...withBootBlock(disk, profile.blockFile) },
    oddities: snapshot.skipped,
    at: snapshot.machine?.at ?? USUAL_PATH,
    settings: snapshot.machine?.settings ?? {},
    today,
  };
}

function agentForecast(subject: AgentSubject, options: ForecastOptions): Forecast {
  const runtime = options.runtime ?? subject.runtime;
  const profile = profileFor(runtime);
  const { machine: reported } = subject.standing.expected;
  const given = options.settings ?? options.at;
  const machine = given
    ? {
        requests: '',
        assumptions: [],
        ...reported,
        at: options.at ?? reported?.at ?? USUAL_PATH,
        settings: options.settings ?? reported?.settings,
      }
    : reported;
  const expected = { ...subject.standing.expected, machine };
  const standing = { ...subject.standing, expected, config: { ...subject.standing.config, runtime } };
  const { deployment, rendering } = unsentFor(standing, {
    ...subject.fleet,
    files: withEdits(subject.fleet.files, options.drafts ?? {}),
  });
  const next = advance(expected, [deployment]);
  const disk = options.owedMade ? { files: next.files, block: deployment.block } : planFor(next);

  const unseen = Object.keys(next.skipped).filter((path) => profile.bootFiles.includes(path));
  const assumptions = [
    ...(machine?.assumptions ?? [`Its machine has not reported yet: default limits, and a workspace at ${USUAL_PATH}`]),
    ...(machine && !machine.settings ? ['Its machine found no config: default limits'] : []),
    ...(unseen.length > 0
      ? [`Sync does not read ${listed(unseen)} on that machine, so the text there is unknown`]
      : []),
    ...(options.owedMade ? [] : next.owed).map(
      (path) => `${path} is shown as it is on disk: your edit to it waits for the agent`,
    ),
  ];
  const source = sourceOf(next, disk, profile, subject.today, subject.unread);
  return {
    profile,
    source,
    configured: Boolean(machine?.settings),
    assumptions,
    block: rendering.block,
    sources: rendering.sources,
    owed: next.owed,
  };
}

export function forecastOf(subject: Subject, options: ForecastOptions = {}): Forecast {
  if (subject.kind === 'agent') return agentForecast(subject, options);
  const { folder, source, configured, guess } = subject;
  const assumptions = [...subject.assumptions, ...(guess && !options.runtime ? [guess] : [])];
  const sources = Object.fromEntries(Object.keys(source.files).map((path) => [path, folder + path]));
  const files = Object.fromEntries(
    Object.entries(source.files).map(([path, text]) => [path, options.drafts?.[folder + path] ?? text]),
  );
  return {
    profile: profileFor(options.runtime ?? subject.runtime),
    source: { ...source, files },
    configured,
    assumptions,
    sources,
    owed: [],
  };
}

export function bootOf(forecast: Forecast, session: Session): Boot {
  const boot = forecast.profile.boot(forecast.source, session);
  const files = boot.files.map((file) => {
    const carried = file.status === 'not-loaded' ? forecast.block?.carried[file.name] : undefined;
    return carried ? { ...file, reason: CARRIED_WORDS[carried] } : file;
  });
  return { ...boot, files, assumptions: [...forecast.assumptions, ...boot.assumptions] };
}

/** Leaves out the texts that cannot reach a boot, such as years of logs. */
export function agentSubject(standing: Standing, fleet: FleetFiles, today: string): AgentSubject {
  const { name, config, expected, decided } = standing;
  const profile = profileFor(config.runtime);
  const matters = (path: string): boolean =>
    profile.mayLoad(path, expected.machine?.settings ?? {}) || SHARED_FOLDER + path in fleet.files;
  const own = agentFolder(name);
  const ownPaths = Object.keys(fleet.files).flatMap((path) => (path.startsWith(own) ? [path.slice(own.length)] : []));
  return {
    kind: 'agent',
    runtime: config.runtime,
    standing: {
      ...standing,
      expected: {
        ...expected,
        files: pickFiles(expected.files, matters),
        found: pickFiles(expected.found, matters),
        holds: expected.holds.filter((hold) => matters(hold.path)),
      },
      decided: {
        ...decided,
        base: pickFiles(decided.base, matters),
        verdicts: decided.verdicts.filter((verdict) => matters(verdict.path)),
        reopened: [],
      },
    },
    fleet: {
      blockModes: fleet.blockModes,
      files: pickFiles(
        fleet.files,
        (path) => path.startsWith(SHARED_FOLDER) || (path.startsWith(own) && matters(path.slice(own.length))),
      ),
    },
    unread: [
      ...new Set([...ownPaths, ...Object.keys(expected.files).filter((path) => !(path in decided.base))]),
    ].filter((path) => !matters(path)),
    today,
  };
}

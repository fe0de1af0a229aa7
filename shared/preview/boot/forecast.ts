// Calculates a workspace as it will be on disk, with optional what-if changes, and boots it.
import { pathFault } from '../../base/paths/names.ts';
import { pickFiles, withEdits, type Edits, type Files } from '../../base/paths/paths.ts';
import { listed } from '../../base/text/wording.ts';
import type { Boot, BootSource, Limits, Profile } from '../../runtimes/common/boot/boot.ts';
import type { Session } from '../../base/sessions.ts';
import { plainName, rootOf } from '../../runtimes/common/boot/host.ts';
import type { BootSettings } from '../../runtimes/common/boot/settings.ts';
import { bootFrom } from '../../runtimes/common/boot/unseen.ts';
import { DEFAULT_RUNTIME, profileFor, specOf, titleOf, type Spec } from '../../runtimes/runtimes.ts';
import { CARRIED_WORDS, type BlockMode, type BootBlock, type Carried } from '../../sync/boot-block/block.ts';
import { droppedIn, suppliesMemory } from '../../sync/protocol/guard.ts';
import { advance, planFor, withBootBlock } from '../../sync/protocol/machine.ts';
import type { MachineReport } from '../../sync/protocol/report.ts';
import type { Disk, Snapshot } from '../../sync/protocol/snapshot.ts';
import { withheldIn } from '../../sync/protocol/snapshot.ts';
import { unsentFor, type Standing } from '../../sync/steward/steward.ts';
import { UNHEARD_NOTES } from '../../sync/steward/unheard.ts';
import type { AgentSubject, Subject } from './subject.ts';

/** A workspace as it will be on disk. */
export interface Forecast {
  readonly profile: Profile;
  readonly source: BootSource;
  readonly configured: boolean;
  readonly assumptions: readonly string[];
  readonly block?: BootBlock;
  /** For an agent: its approved files. */
  readonly approved?: Files;
  /** Maps each file of the workspace to the file in the open project that it comes from. */
  readonly sources: Readonly<Record<string, string>>;
  /** Files that the boot reads, and that Steward cannot change. */
  readonly readOnly: readonly string[];
  /** Guarded files with a requested edit that the agent has not made yet. */
  readonly owed: readonly string[];
  /** Why the whole forecast is uncertain, for example because the machine's last report may be outdated. No full stop. */
  readonly unheard?: string | undefined;
  /** Files that contain a secret, and are shown as they were before it was added. */
  readonly withheld?: readonly string[];
  /** The runtime's config is broken, so the limits are unknown. */
  readonly hasBrokenConfig?: boolean;
}

export interface ForecastOptions {
  readonly runtime?: Spec;
  readonly limits?: Limits;
  readonly blockModes?: Readonly<Record<string, BlockMode>>;
  /** Leave out the agent's undecided changes. */
  readonly approvedOnly?: boolean;
  /** Unsaved texts, by their paths in the open project. */
  readonly drafts?: Edits;
  /** Show guarded files as they will be after the agent has made the requested edits. */
  readonly owedMade?: boolean;
  /** Overrides what the agent's machine reported. */
  readonly settings?: BootSettings;
  readonly at?: string;
}

export const NO_CONFIG = 'No config was given: default limits';
const usualPath = ({ runtime }: Profile): string =>
  runtime === DEFAULT_RUNTIME ? '/home/agent/.openclaw/workspace' : '/home/agent/project';

export function sourceOf(
  snapshot: Snapshot,
  disk: Disk,
  profile: Profile,
  today: string,
  approved: Files,
  unread: readonly string[] = [],
): BootSource {
  const textless = (names: readonly string[]): BootSource['files'] =>
    Object.fromEntries(names.map((path) => [path, null]));
  // Writing a file breaks its hard link.
  const hardLinked = (snapshot.hardLinked ?? []).filter(
    (path) => disk.files[path] === (snapshot.found[path] ?? snapshot.files[path]),
  );
  return {
    files: {
      ...snapshot.machine?.readOnly,
      ...textless(unread),
      ...withBootBlock(disk, profile.blockFile),
      // A snapshot keeps a skipped file's last known text, but the current text may be different.
      ...textless(Object.keys(snapshot.skipped)),
    },
    isReported: true,
    oddities: { ...Object.fromEntries(hardLinked.map((path) => [path, 'hard-link'])), ...snapshot.skipped },
    at: snapshot.machine?.at ?? usualPath(profile),
    settings: snapshot.machine?.settings ?? {},
    layout: snapshot.machine?.layout,
    dropped: droppedIn(snapshot),
    supplied: suppliesMemory(snapshot) ? approved : undefined,
    today,
  };
}

function withLimits(settings: BootSettings | undefined, limits: Limits | undefined): BootSettings | undefined {
  if (!limits || Object.keys(limits).length === 0) return settings;
  const own = settings?.own && pickFiles(settings.own, (kind) => !(kind in limits));
  return { ...settings, ...limits, own };
}

const whatIf = (limits: Limits = {}): string[] =>
  Object.keys(limits).length > 0 ? ['What if: the limits are those that you gave, and nothing is saved'] : [];

/** Explains where the version and the limits come from. */
function originsOf({ config, expected: { machine } }: Standing, profile: Profile, isOwn: boolean): string[] {
  if (!machine)
    return [
      `Its machine has not reported yet: the version in steward.yaml, default limits, and a workspace at ${usualPath(profile)}`,
    ];
  const declared = profileFor(config.runtime);
  const differs = specOf(declared) === specOf(profile) ? '' : `. steward.yaml says ${declared.version}`;
  const version = machine.version
    ? `Its machine reports ${titleOf(profile)}, ${machine.version.evidence}${differs}`
    : 'Its machine could not tell the version: this is the one in steward.yaml';
  return [
    ...(isOwn && profile.version ? [version] : []),
    `Its machine reports a workspace at ${machine.at}${(machine.settings ?? machine.problem) ? '' : ', and found no config: default limits'}`,
    ...machine.assumptions,
  ];
}

/** The machine's report, with the what-if options applied. */
function reportFor(
  reported: MachineReport | undefined,
  profile: Profile,
  options: ForecastOptions,
): MachineReport | undefined {
  const settings = withLimits(options.settings ?? reported?.settings, options.limits);
  if (!reported && !settings && !options.at) return undefined;
  const at = options.at ?? reported?.at ?? usualPath(profile);
  const layout = at === reported?.at ? reported.layout : undefined;
  return {
    requests: '',
    assumptions: [],
    ...reported,
    version: options.runtime ? undefined : reported?.version,
    at,
    settings,
    layout,
  };
}

function agentForecast(subject: AgentSubject, options: ForecastOptions): Forecast {
  const profile = profileFor(options.runtime ?? subject.runtime);
  const { config, expected: reported } = subject.standing;
  const expected = { ...reported, machine: reportFor(reported.machine, profile, options) };
  const standing = { ...subject.standing, expected, config: { ...config, runtime: options.runtime ?? config.runtime } };
  const { deployment, rendering } = unsentFor(standing, {
    files: withEdits(subject.fleet.files, options.drafts ?? {}),
    blockModes: { ...subject.fleet.blockModes, ...options.blockModes },
  });
  const next = advance(expected, [deployment]);
  const plan = planFor(next);
  // The request for an edit stays in the boot block, because it uses budget until the agent makes the edit.
  const wanted = options.approvedOnly
    ? { files: rendering.files, block: deployment.block }
    : { ...plan, files: next.files };
  const isWanted = options.owedMade ?? options.approvedOnly;

  const unseen = Object.keys(next.skipped).filter((path) => profile.bootFiles.includes(path));
  const isOwn = specOf(profile) === specOf(profileFor(subject.runtime));
  const unheard = standing.unheard && UNHEARD_NOTES[standing.unheard];
  const assumptions = [
    ...whatIf(options.limits),
    ...(unheard ? [`${unheard}: this goes by its last report`] : []),
    ...originsOf(subject.standing, profile, isOwn),
    ...(unseen.length > 0
      ? [`Sync does not read ${listed(unseen)} on that machine, so the text there is unknown`]
      : []),
    ...[...new Set(next.secrets.map(({ path }) => path))].map((path) =>
      withheldIn(next).includes(path)
        ? `${path} stays on its machine because of a secret, so the text there is unknown`
        : `${path} is shown with its secrets masked, so its size there differs a little`,
    ),
    ...(profile.guarded.length > 0 && next.machine && !next.machine.guard
      ? [
          `Its machine cannot read OpenClaw’s record, so it is not known whether ${listed(profile.guarded, 'or')} was dropped`,
        ]
      : []),
    ...(isWanted ? [] : next.owed).map(
      (path) => `${path} is shown as it is on disk: your edit to it waits for the agent`,
    ),
  ];
  return {
    profile,
    source: sourceOf(next, isWanted ? wanted : plan, profile, subject.today, rendering.files, subject.unread),
    configured: Boolean(reported.machine?.settings ?? options.settings),
    assumptions,
    block: rendering.block,
    approved: rendering.files,
    sources: rendering.sources,
    readOnly: Object.keys(next.machine?.readOnly ?? {}),
    owed: next.owed,
    unheard,
    withheld: withheldIn(next),
    hasBrokenConfig: reported.machine?.problem !== undefined && !options.settings,
  };
}

export function forecastOf(subject: Subject, options: ForecastOptions = {}): Forecast {
  if (subject.kind === 'agent') return agentForecast(subject, options);
  const { folder, source, configured, guess } = subject;
  const isEditable = (path: string): boolean => !pathFault(path) && !(source.layout && rootOf(path));
  const names = Object.keys(source.files);
  const files = Object.fromEntries(
    names.map((path) => [path, options.drafts?.[folder + path] ?? source.files[path] ?? null]),
  );
  return {
    profile: profileFor(options.runtime ?? subject.runtime),
    source: { ...source, files, settings: withLimits(source.settings, options.limits) ?? {} },
    configured,
    assumptions: [...whatIf(options.limits), ...subject.assumptions, ...(guess && !options.runtime ? [guess] : [])],
    sources: Object.fromEntries(names.filter(isEditable).map((path) => [path, folder + path])),
    readOnly: names.filter((path) => !isEditable(path)),
    owed: [],
  };
}

/** How the boot block includes a file of the workspace, if it does. */
export const carriedIn = ({ block, sources }: Forecast, name: string): Carried | undefined =>
  name in sources ? block?.carried[plainName(name)] : undefined;

export function bootOf(forecast: Forecast, session: Session): Boot {
  const boot = bootFrom(forecast.profile, forecast.source, session);
  const files = boot.files.map((file) => {
    const carried = file.status === 'not-loaded' ? carriedIn(forecast, file.name) : undefined;
    return carried ? { ...file, reason: CARRIED_WORDS[carried] } : file;
  });
  return { ...boot, files, unheard: forecast.unheard, assumptions: [...forecast.assumptions, ...boot.assumptions] };
}

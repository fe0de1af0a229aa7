// Calculates a workspace as it will be on disk, with optional what-if changes, and boots it.
import { pickByKey, withEdits, type Edits, type Files } from '../../base/paths/files.ts';
import { findPathProblem } from '../../base/paths/path-rules.ts';
import type { SessionKind } from '../../base/sessions.ts';
import { formatList } from '../../base/text/format.ts';
import type { Boot, BootLimits, BootSource, Profile } from '../../runtimes/common/boot/boot.ts';
import { getRuntimeRoot, stripHomePrefix } from '../../runtimes/common/boot/host.ts';
import type { BootSettings } from '../../runtimes/common/boot/settings.ts';
import { computeBoot } from '../../runtimes/common/boot/unknown-files.ts';
import {
  DEFAULT_RUNTIME,
  formatProfileTitle,
  formatRuntimeSpec,
  getProfile,
  type RuntimeSpec,
} from '../../runtimes/runtimes.ts';
import {
  BLOCK_INCLUSION_LABELS,
  type BlockInclusion,
  type BlockMode,
  type BootBlock,
} from '../../sync/boot-block/block.ts';
import { getDroppedFiles, pluginSuppliesMemory } from '../../sync/protocol/guard.ts';
import { applyDeployments, planDisk, withBootBlock } from '../../sync/protocol/machine.ts';
import type { MachineReport } from '../../sync/protocol/report.ts';
import { getWithheldFiles, type DiskState, type Snapshot } from '../../sync/protocol/snapshot.ts';
import { buildNextDeployment, type AgentSyncState } from '../../sync/steward/next-deployment.ts';
import { REJOIN_REASON_LABELS } from '../../sync/steward/rejoin.ts';
import type { AgentBootInput, BootInput } from './input.ts';
import { describeWaitingReasons, getAddedReasons, REASON_SESSIONS } from './reasons.ts';

/** A workspace as it will be on disk after the next deployment. The preview is the boot of a forecast. */
export interface Forecast {
  readonly profile: Profile;
  readonly source: BootSource;
  /** Whether the limits come from the runtime's config. */
  readonly configured: boolean;
  readonly assumptions: readonly string[];
  readonly block?: BootBlock;
  /** For an agent: its approved files. */
  readonly approved?: Files;
  /** Maps each file of the workspace to the file in the open project that it comes from. */
  readonly sources: Readonly<Record<string, string>>;
  /** Files that the boot reads, and that Steward cannot change. */
  readonly readOnly: readonly string[];
  /** Files with a requested edit that the agent has not made yet. */
  readonly requested: readonly string[];
  /** The reasons for rejections that the hook or plugin adds to the next private session. */
  readonly addedReasons?: string | undefined;
  /** Why the whole forecast is uncertain, for example because the machine's last report may be outdated. No full stop. */
  readonly staleReason?: string | undefined;
  /** Files that contain a secret, and are shown as they were before it was added. */
  readonly withheld?: readonly string[];
  /** The runtime's config is broken, so the limits are unknown. */
  readonly hasBrokenConfig?: boolean;
}

export interface ForecastOptions {
  readonly runtime?: RuntimeSpec;
  readonly limits?: BootLimits;
  readonly blockModes?: Readonly<Record<string, BlockMode>>;
  /** Leave out the agent's undecided changes. */
  readonly approvedOnly?: boolean;
  /** Unsaved texts, by their paths in the open project. */
  readonly drafts?: Edits;
  /** Show files as they will be after the agent has made the requested edits. */
  readonly editsMade?: boolean;
  /** `settings` and `at`, the workspace's path, override what the agent's machine reported. */
  readonly settings?: BootSettings;
  readonly at?: string;
}

export const NO_CONFIG_NOTE = 'No config was given, so default limits are assumed';
const getDefaultWorkspacePath = ({ runtime }: Profile): string =>
  runtime === DEFAULT_RUNTIME ? '/home/agent/.openclaw/workspace' : '/home/agent/project';

export function buildBootSource(
  snapshot: Snapshot,
  disk: DiskState,
  profile: Profile,
  today: string,
  approved: Files,
  unread: readonly string[] = [],
): BootSource {
  const withoutText = (names: readonly string[]): BootSource['files'] =>
    Object.fromEntries(names.map((path) => [path, null]));
  // Writing a file breaks its hard link.
  const hardLinked = (snapshot.hardLinked ?? []).filter(
    (path) => disk.files[path] === (snapshot.found[path] ?? snapshot.files[path]),
  );
  return {
    files: {
      ...snapshot.machine?.readOnly,
      ...withoutText(unread),
      ...withBootBlock(disk, profile.blockFile),
      // A snapshot keeps a skipped file's last known text, but the current text may be different.
      ...withoutText(Object.keys(snapshot.skipped)),
    },
    isReported: true,
    skipReasons: { ...Object.fromEntries(hardLinked.map((path) => [path, 'hard-link'])), ...snapshot.skipped },
    at: snapshot.machine?.at ?? getDefaultWorkspacePath(profile),
    settings: snapshot.machine?.settings ?? {},
    layout: snapshot.machine?.layout,
    dropped: getDroppedFiles(snapshot),
    supplied: pluginSuppliesMemory(snapshot) ? approved : undefined,
    today,
  };
}

function withLimits(settings: BootSettings | undefined, limits: BootLimits | undefined): BootSettings | undefined {
  if (!limits || Object.keys(limits).length === 0) return settings;
  const own = settings?.own && pickByKey(settings.own, (kind) => !(kind in limits));
  return { ...settings, ...limits, own };
}

const describeWhatIf = (limits: BootLimits = {}): string[] =>
  Object.keys(limits).length > 0 ? ['This is a what-if with the limits that you gave. Nothing is saved'] : [];

/** Explains where the version and the limits come from. */
function describeSettingSources(
  { config, expected: { machine } }: AgentSyncState,
  profile: Profile,
  isActualRuntime: boolean,
): string[] {
  if (!machine)
    return [
      `Its machine has not reported yet, so this assumes the version in steward.yaml, default limits, and a workspace at ${getDefaultWorkspacePath(profile)}`,
    ];
  const declared = getProfile(config.runtime);
  const mismatchNote =
    formatRuntimeSpec(declared) === formatRuntimeSpec(profile) ? '' : `. steward.yaml says ${declared.version}`;
  const version = machine.version
    ? `Its machine reports ${formatProfileTitle(profile)}, ${machine.version.evidence}${mismatchNote}`
    : 'Its machine could not detect the version, so the one in steward.yaml is assumed';
  return [
    ...(isActualRuntime && profile.version ? [version] : []),
    `Its machine reports a workspace at ${machine.at}${(machine.settings ?? machine.problem) ? '' : ', and found no config, so default limits are assumed'}`,
    ...machine.assumptions,
  ];
}

/** The machine's report, with the what-if options applied. */
function overrideMachineReport(
  reported: MachineReport | undefined,
  profile: Profile,
  options: ForecastOptions,
): MachineReport | undefined {
  const settings = withLimits(options.settings ?? reported?.settings, options.limits);
  if (!reported && !settings && !options.at) return undefined;
  const at = options.at ?? reported?.at ?? getDefaultWorkspacePath(profile);
  const layout = at === reported?.at ? reported.layout : undefined;
  const version = options.runtime ? undefined : reported?.version;
  return { requests: '', assumptions: [], ...reported, version, at, settings, layout };
}

function buildAgentForecast(bootInput: AgentBootInput, options: ForecastOptions): Forecast {
  const profile = getProfile(options.runtime ?? bootInput.runtime);
  const { config, expected: reported } = bootInput.syncState;
  const expected = { ...reported, machine: overrideMachineReport(reported.machine, profile, options) };
  const runtime = options.runtime ?? config.runtime;
  const syncState = { ...bootInput.syncState, expected, config: { ...config, runtime } };
  const { deployment, rendering } = buildNextDeployment(syncState, {
    files: withEdits(bootInput.fleet.files, options.drafts ?? {}),
    blockModes: { ...bootInput.fleet.blockModes, ...options.blockModes },
  });
  const next = applyDeployments(expected, [deployment]);
  const plan = planDisk(next);
  // The request for an edit stays in the boot block, because it uses budget until the agent makes the edit.
  const intended = options.approvedOnly
    ? { files: rendering.files, block: deployment.block }
    : { ...plan, files: next.files };
  const showsIntended = options.editsMade ?? options.approvedOnly;
  const disk = showsIntended ? intended : plan;

  const skipped = Object.keys(next.skipped).filter((path) => profile.bootFiles.includes(path));
  const isActualRuntime = formatRuntimeSpec(profile) === formatRuntimeSpec(getProfile(bootInput.runtime));
  const staleReason = syncState.staleReason && REJOIN_REASON_LABELS[syncState.staleReason];
  const withheld = getWithheldFiles(next);
  const assumptions = describeWhatIf(options.limits);
  if (staleReason) assumptions.push(`${staleReason}. This is based on its last report`);
  assumptions.push(...describeSettingSources(bootInput.syncState, profile, isActualRuntime));
  if (skipped.length > 0)
    assumptions.push(`Sync does not read ${formatList(skipped)} on that machine, so the text there is unknown`);
  for (const path of new Set(next.secrets.map((secret) => secret.path)))
    assumptions.push(
      withheld.includes(path)
        ? `${path} stays on its machine because of a secret, so the text there is unknown`
        : `${path} is shown with its secrets masked, so its size there differs a little`,
    );
  if (profile.guarded.length > 0 && next.machine && !next.machine.guard) {
    const files = formatList(profile.guarded, 'or');
    assumptions.push(`Its machine cannot read OpenClaw’s record, so it is not known whether ${files} was dropped`);
  }
  for (const path of showsIntended ? [] : next.owed)
    assumptions.push(`${path} is shown as it is on disk, because the agent has not made your requested edit yet`);
  assumptions.push(...describeWaitingReasons(next));
  return {
    profile,
    source: buildBootSource(next, disk, profile, bootInput.today, rendering.files, bootInput.unread),
    configured: Boolean(reported.machine?.settings ?? options.settings),
    assumptions,
    block: rendering.block,
    approved: rendering.files,
    sources: rendering.sources,
    readOnly: Object.keys(next.machine?.readOnly ?? {}),
    requested: next.owed,
    addedReasons: getAddedReasons(next),
    staleReason,
    withheld,
    hasBrokenConfig: reported.machine?.problem !== undefined && !options.settings,
  };
}

export function buildForecast(bootInput: BootInput, options: ForecastOptions = {}): Forecast {
  if (bootInput.kind === 'agent') return buildAgentForecast(bootInput, options);
  const { folder, source, configured, guess } = bootInput;
  const isEditable = (path: string): boolean => !findPathProblem(path) && !(source.layout && getRuntimeRoot(path));
  const names = Object.keys(source.files);
  const files = Object.fromEntries(
    names.map((path) => [path, options.drafts?.[folder + path] ?? source.files[path] ?? null]),
  );
  return {
    profile: getProfile(options.runtime ?? bootInput.runtime),
    source: { ...source, files, settings: withLimits(source.settings, options.limits) ?? {} },
    configured,
    assumptions: [
      ...describeWhatIf(options.limits),
      ...bootInput.assumptions,
      ...(guess && !options.runtime ? [guess] : []),
    ],
    sources: Object.fromEntries(names.filter(isEditable).map((path) => [path, folder + path])),
    readOnly: names.filter((path) => !isEditable(path)),
    requested: [],
  };
}

/** How the boot block includes a file of the workspace, if it does. */
export const getBlockInclusion = ({ block, sources }: Forecast, name: string): BlockInclusion | undefined =>
  name in sources ? block?.inclusion[stripHomePrefix(name)] : undefined;

/** Whether the boot block has the file's own text, and not only a pointer to it. */
export function isTextInBlock(forecast: Forecast, name: string): boolean {
  const inclusion = getBlockInclusion(forecast, name);
  return inclusion === 'full' || inclusion === 'constraints';
}

export function bootForecast(forecast: Forecast, session: SessionKind): Boot {
  const boot = computeBoot(forecast.profile, forecast.source, session);
  const files = boot.files.map((file) => {
    const inclusion = file.status === 'not-loaded' ? getBlockInclusion(forecast, file.name) : undefined;
    return inclusion ? { ...file, reason: BLOCK_INCLUSION_LABELS[inclusion] } : file;
  });
  const reasons = REASON_SESSIONS.includes(session) ? forecast.addedReasons : undefined;
  return {
    ...boot,
    prompt: reasons ? `${boot.prompt}\n${reasons}\n` : boot.prompt,
    files,
    staleReason: forecast.staleReason,
    assumptions: [...forecast.assumptions, ...boot.assumptions],
  };
}

// What the coding agents have in common: they search a machine's folders, and keep their own files outside the workspace.
import { pickByKey } from '../../../base/paths/files.ts';
import { hasDrive, join, normalize } from '../../../base/paths/machine-path.ts';
import type { SessionKind } from '../../../base/sessions.ts';
import { formatList } from '../../../base/text/format.ts';
import { replaceRawBytes } from '../../../base/text/raw-bytes.ts';
import {
  createUnsentFile,
  measureText,
  type Boot,
  type BootSource,
  type Profile,
  type SizeUnit,
} from '../boot/boot.ts';
import type { DetectedConfig, FileTree, Host, MachineLayout } from '../boot/host.ts';
import { getAgentLocation, toBootName, type AgentLocation } from '../boot/location.ts';
import type { Runtime } from '../boot/runtime.ts';
import type { BootSettings } from '../boot/settings.ts';
import { createLayoutTree } from './layout-tree.ts';

export interface LoadContext extends AgentLocation, FileTree {
  readonly unit: SizeUnit;
  readonly settings: BootSettings;
  /** Steward's name for the file at this path, after following links. */
  getName(path: string): string;
}

export interface LoadedPrompt extends Pick<Boot, 'prompt' | 'files' | 'assumptions'> {
  /** The budget that files share, if they do. */
  readonly budget?: Boot['budget'];
}

type ProfileFields = 'title' | 'unit' | 'sessions' | 'blockFile' | 'bootFiles' | 'compaction' | 'configName';

export interface CodingRuntime
  extends Omit<Runtime, 'profile'>, Pick<Profile, ProfileFields>, Partial<Pick<Profile, 'limits' | 'blockFileLimit'>> {
  /** The default location of `@home`, relative to the user's home folder. */
  readonly homeFolder: string;
  /** Where `@memory` is for a project that no machine has reported on. */
  getDefaultMemoryFolder(home: string, workspace: string): string;
  /** What is synced under `@home`, in addition to the default paths. */
  readonly homeGlobs?: readonly string[];
  /** What is synced under `@memory`. The default is everything. */
  readonly memoryGlobs?: readonly string[];
  detectConfig(host: Host): DetectedConfig;
  load(context: LoadContext, session: SessionKind): LoadedPrompt;
  /** Explains why `load` did not look at this file. */
  explainNotLoaded(name: string): string;
}

const DEFAULT_USER_HOME = '/home/agent';

function createDefaultLayout(runtime: CodingRuntime, workspace: string): MachineLayout {
  const [home, cwd] = [join(DEFAULT_USER_HOME, runtime.homeFolder), normalize(workspace)];
  const roots = { '@home': home, '@memory': runtime.getDefaultMemoryFolder(home, cwd) };
  return { cwd, userHome: DEFAULT_USER_HOME, roots, seen: {} };
}

function createLoadContext(place: AgentLocation, tree: FileTree, settings: BootSettings, unit: SizeUnit): LoadContext {
  return { ...place, ...tree, unit, settings, getName: (path) => toBootName(place, tree.stat(path)?.real ?? path) };
}

const LINK_NOTE = 'It is a symbolic link, which sync does not read or write';
const SKIP_NOTES: Record<string, string | undefined> = {
  'odd-name': 'This is a substitute for a file name that cannot be synced. If the real file loads, it is listed too',
  'link-inside': LINK_NOTE,
  'link-outside': LINK_NOTE,
};

function bootCodingRuntime(runtime: CodingRuntime, profile: Profile, source: BootSource, session: SessionKind): Boot {
  const layout = source.layout ?? createDefaultLayout(runtime, source.at);
  const place = getAgentLocation(source.at, layout);
  const withheld = new Set<string>();
  // Sync reports a file with an unsupported name under a substitute name, which no runtime sees. The layout has the real name.
  const syncedFiles = pickByKey(source.files, (name) => source.skipReasons[name] !== 'odd-name');
  const tree = createLayoutTree(place, layout, syncedFiles, (path) => withheld.add(toBootName(place, path)));
  const loaded = runtime.load(createLoadContext(place, tree, source.settings, runtime.unit), session);

  const files = loaded.files.map((file) =>
    withheld.has(file.name)
      ? { ...file, withheld: true, reason: `${file.reason}; Steward does not have its text` }
      : file,
  );
  const names = new Set(files.map((file) => file.name));
  const others = Object.entries(source.files)
    .filter(([name]) => !names.has(name))
    .toSorted(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, text]) => {
      const reason = SKIP_NOTES[source.skipReasons[name] ?? ''] ?? runtime.explainNotLoaded(name);
      const size = measureText(runtime.unit, text ?? '');
      return { ...createUnsentFile(name, 'not-loaded', reason, size), length: replaceRawBytes(text ?? '').length };
    });
  const fillerNames = files.filter((file) => file.withheld && file.status !== 'not-loaded').map((file) => file.name);
  const assumptions = [
    profile.evidence === 'read' &&
      `Unverified: ${runtime.title}’s rules come from its source code, and were never checked by running it`,
    profile.evidence === 'nearest' &&
      `${runtime.title} ${profile.version} was not recorded: these are the rules of ${runtime.versions[0]}, the nearest recorded version`,
    fillerNames.length > 0 &&
      `Steward does not have the text of ${formatList(fillerNames)}, and uses filler of the same size instead`,
    hasDrive(place.workspace) && 'The recordings were made on Linux: on Windows the paths in the prompt may differ',
  ].filter((note) => typeof note === 'string');
  return {
    runtime: runtime.name,
    version: profile.version,
    session,
    assumptions: [...assumptions, ...loaded.assumptions],
    prompt: loaded.prompt,
    files: [...files.toSorted((a, b) => Number(a.injected === null) - Number(b.injected === null)), ...others],
    budget: loaded.budget ?? { spent: files.reduce((sum, file) => sum + file.budgetUsed, 0), total: null },
  };
}

function createProfile(runtime: CodingRuntime, version = runtime.versions[0] ?? ''): Profile {
  const { title, unit, sessions, blockFile, bootFiles, compaction, configName, limits = {} } = runtime;
  const profile: Profile = {
    runtime: runtime.name,
    version,
    evidence: runtime.versions.length === 0 ? 'read' : runtime.versions.includes(version) ? 'recorded' : 'nearest',
    title,
    unit,
    sessions,
    blockFile,
    bootFiles,
    compaction,
    configName,
    limits,
    guarded: [],
    syncs: [
      ...(runtime.homeGlobs ?? []).map((glob) => `@home/${glob}`),
      ...(runtime.memoryGlobs ?? ['**']).map((glob) => `@memory/${glob}`),
    ],
    codingAgent: {
      home: `~/${runtime.homeFolder}`,
      explore: (place, tree, settings) => {
        for (const session of sessions) runtime.load(createLoadContext(place, tree, settings, unit), session);
      },
    },
    mayLoad: () => true,
    blockFileLimit: (settings) => runtime.blockFileLimit?.(settings) ?? Infinity,
    detectConfig: (host) => runtime.detectConfig(host),
    boot: (source, session) => bootCodingRuntime(runtime, profile, source, session),
  };
  return profile;
}

export const defineCodingRuntime = (runtime: CodingRuntime): Runtime => ({
  ...runtime,
  profile: (version) => createProfile(runtime, version),
});

// Saves a boot as a file, with the workspace and what the runtime sent. The profiles are tested against these recordings.
import { basename, dirname, relative } from '../../base/paths/machine-path.ts';
import type { Profile } from '../../runtimes/common/boot/boot.ts';
import { isInsideFolder, listFoldersUpward } from '../../runtimes/common/boot/location.ts';
import type { Launch, LaunchContext, SentPrompt } from '../../runtimes/common/verify/launch.ts';

export type RecordedContent = string | { readonly base64: string } | { readonly symlink: string };

export interface Inventory {
  /** By absolute path. */
  readonly files: Readonly<Record<string, RecordedContent>>;
  /** The folders that contain a `.git`. */
  readonly repositories: readonly string[];
}

/** OpenClaw counts the workspace's path against its budget. A recording states the length only if it differs from this. */
const DEFAULT_PATH_LENGTH = 27;

function toRelativeFiles(top: string, files: [string, RecordedContent][], rename = (name: string) => name): unknown {
  return Object.fromEntries(
    files.map(([path, content]) => {
      const isLink = typeof content === 'object' && 'symlink' in content;
      return [rename(relative(top, path)), isLink ? { symlink: relative(dirname(path), content.symlink) } : content];
    }),
  );
}

/** `before` lists the temporary copy that the runtime ran in, as it was before the mock model was added to its configs. */
export function serializeRecording(
  profile: Profile,
  launch: Launch,
  stage: LaunchContext,
  before: Inventory,
  sent: SentPrompt,
): string {
  const { host, root, version, session } = stage;
  const all = Object.entries(before.files).filter(([path]) => !isInsideFolder(`${root}/.links`, path));
  const isAtHome = (path: string): boolean =>
    isInsideFolder(host.userHome, path) && !isInsideFolder(host.workspace, path);
  const workspaceFiles = all.filter(([path]) => !isAtHome(path));
  const gitRoot = listFoldersUpward(host.cwd).find((folder) => before.repositories.includes(folder));

  // Files above the folder may load too. The recording's workspace then starts at that level.
  const paths = profile.codingAgent ? [...workspaceFiles.map(([path]) => path), gitRoot ?? host.cwd] : [];
  const top =
    listFoldersUpward(host.workspace).find((folder) => paths.every((path) => isInsideFolder(folder, path))) ?? root;
  const project = basename(dirname(profile.detectConfig(host).roots?.['@memory'] ?? ''));
  const maskProjectName = (name: string): string => name.replace(`/${project}/memory/`, '/__PROJECT__/memory/');
  const homeFiles = all.filter(([path]) => isAtHome(path));

  const recording = {
    runtime: profile.runtime,
    ...(profile.codingAgent
      ? { cwd: relative(top, host.cwd) || '.', git: gitRoot === undefined ? 'none' : relative(top, gitRoot) || '.' }
      : {
          config: launch.recordedConfig?.(stage),
          pathLength: top.length === DEFAULT_PATH_LENGTH ? undefined : top.length,
        }),
    workspace: toRelativeFiles(top, workspaceFiles),
    home: profile.codingAgent && toRelativeFiles(host.userHome, homeFiles, maskProjectName),
    captures: [{ version, session, files: sent.files.map((file) => ({ ...file, name: maskProjectName(file.name) })) }],
  };
  const places: [path: string, placeholder: string][] = [
    [top, '<workspace>'],
    [host.userHome, '<home>'],
  ];
  let text = `${JSON.stringify(recording, null, 1)}\n`;
  for (const [path, placeholder] of places.toSorted(([a], [b]) => b.length - a.length))
    text = text.replaceAll(path, placeholder);
  return text;
}

// Finds the files that a boot could load. It takes the nearby markdown as well as what the profile asks for. Otherwise
// a file that the profile wrongly ignores would be missing from the copy, and the runtime could never reveal the mistake.
import fs from 'node:fs';
import path from 'node:path';
import { isMarkdown } from '../../../shared/base/paths/file-kinds.ts';
import type { Profile } from '../../../shared/runtimes/common/boot/boot.ts';
import type { DetectedConfig, Host } from '../../../shared/runtimes/common/boot/host.ts';
import { listFoldersUpward } from '../../../shared/runtimes/common/boot/location.ts';
import type { Launch } from '../../../shared/runtimes/common/verify/launch.ts';
import { tryOrUndefined } from '../../platform/disk/errors.ts';
import { isWithin } from '../../platform/disk/folder.ts';
import { isContentFolder } from '../../platform/disk/scan.ts';
import { listMarkdownFiles } from '../boot/folder.ts';
import { observeBoot } from '../boot/observe.ts';
import { CopyList } from './copy-list.ts';

/** Limits each walk beyond what the profile asks for, so that a large repository is no slower than a small one. */
const WALK_LIMITS = { entries: 20_000, files: 1_000, bytes: 2 ** 25, mentionedBytes: 2 ** 20 };
const MENTION = /@((?:\\ |[^\s#`])+)/g;

/** Adds the markdown files of a folder, nearest first, and returns them. */
function addNearbyMarkdown(copyList: CopyList, start: string, isRecursive: boolean): string[] {
  const markdownFiles: string[] = [];
  const folders = [start];
  let [entries, bytes] = [0, 0];
  for (const folder of folders) {
    for (const entry of tryOrUndefined(() => fs.readdirSync(folder, { withFileTypes: true })) ?? []) {
      if (++entries > WALK_LIMITS.entries || markdownFiles.length >= WALK_LIMITS.files) return markdownFiles;
      const file = path.join(folder, entry.name);
      if (entry.isDirectory()) {
        if (isRecursive && isContentFolder(`${entry.name}/`)) folders.push(file);
      } else if (isMarkdown(entry.name)) {
        const stats = tryOrUndefined(() => fs.statSync(file));
        if (bytes + (stats?.size ?? 0) > WALK_LIMITS.bytes) continue;
        bytes += stats?.size ?? 0;
        copyList.add(file);
        // Reading a named pipe would block forever.
        if (stats?.isFile()) markdownFiles.push(file);
      }
    }
  }
  return markdownFiles;
}

/** Follows every possible `@path` import, recursively. Outside the workspace, it adds only markdown files. */
function addMentionedFiles(copyList: CopyList, files: readonly string[], { workspace, userHome }: Host): void {
  const queue = new Set(files);
  for (const file of queue) {
    for (const [, mention = ''] of tryOrUndefined(() => fs.readFileSync(file, 'utf8'))?.matchAll(MENTION) ?? []) {
      for (const name of new Set([mention, mention.replace(/\W+$/, '')])) {
        const expanded = name.replaceAll('\\ ', ' ').replace(/^~(?=\/)/, () => userHome);
        const target = path.resolve(path.dirname(file), expanded);
        const stats =
          isMarkdown(target) || isWithin(workspace, target) ? tryOrUndefined(() => fs.statSync(target)) : undefined;
        const isFull = queue.size > files.length + WALK_LIMITS.files;
        if (isFull || !stats?.isFile() || stats.size > WALK_LIMITS.mentionedBytes) continue;
        copyList.add(target);
        queue.add(target);
      }
    }
  }
}

function addProfileFiles(copyList: CopyList, profile: Profile, host: Host): void {
  const recordingHost: Host = { ...host, read: (file) => (copyList.add(file), host.read(file)) };
  const layout = observeBoot(profile, recordingHost, profile.detectConfig(host))?.layout;
  for (const file of Object.keys(layout?.seen ?? {})) copyList.add(file, 'marker');
}

export function collectFilesToCopy(profile: Profile, launch: Launch, host: Host, detected: DetectedConfig): CopyList {
  const copyList = new CopyList(launch.neverCopied);
  const { workspace, cwd, userHome } = host;
  for (const folder of [workspace, cwd]) copyList.add(folder);
  addNearbyMarkdown(copyList, workspace, true);

  if (!profile.codingAgent) {
    const settings = detected.settings ?? {};
    const extra = settings.extraFiles
      ? listMarkdownFiles(workspace).filter((name) => profile.mayLoad(name, settings))
      : [];
    for (const name of ['.git', 'memory', ...profile.bootFiles, ...extra]) copyList.add(path.join(workspace, name));
    return copyList;
  }

  const roots = Object.values(detected.roots ?? {});
  for (const folder of [userHome, ...roots]) copyList.add(folder);
  for (const folder of listFoldersUpward(cwd)) copyList.add(path.join(folder, '.git'));
  addProfileFiles(copyList, profile, host);
  // The folders above the workspace contain the user's other documents, so only what the profile asks for is copied from them.
  const searchedFolders = [...listFoldersUpward(cwd).filter((folder) => isWithin(workspace, folder)), ...roots];
  const nearbyFiles = searchedFolders.flatMap((folder) =>
    ['.', ...launch.hiddenFolders].flatMap((name) =>
      addNearbyMarkdown(copyList, path.join(folder, name.replace('/**', '')), name.endsWith('/**')),
    ),
  );
  addMentionedFiles(copyList, nearbyFiles, host);
  return copyList;
}

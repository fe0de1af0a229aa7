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

/** Adds the markdown files of a folder, nearest first. With `deep`, it includes subfolders. */
function addNearbyMarkdown(reach: CopyList, start: string, deep: boolean): string[] {
  const found: string[] = [];
  const folders = [start];
  let [entries, bytes] = [0, 0];
  for (const folder of folders) {
    for (const entry of tryOrUndefined(() => fs.readdirSync(folder, { withFileTypes: true })) ?? []) {
      if (++entries > WALK_LIMITS.entries || found.length >= WALK_LIMITS.files) return found;
      const file = path.join(folder, entry.name);
      if (entry.isDirectory()) {
        if (deep && isContentFolder(`${entry.name}/`)) folders.push(file);
      } else if (isMarkdown(entry.name)) {
        const stats = tryOrUndefined(() => fs.statSync(file));
        if (bytes + (stats?.size ?? 0) > WALK_LIMITS.bytes) continue;
        bytes += stats?.size ?? 0;
        reach.add(file);
        // Reading a named pipe would block forever.
        if (stats?.isFile()) found.push(file);
      }
    }
  }
  return found;
}

/** Follows every possible `@path` import, recursively. Outside the workspace, it adds only markdown files. */
function addMentionedFiles(reach: CopyList, files: readonly string[], { workspace, userHome }: Host): void {
  const queue = new Set(files);
  for (const file of queue) {
    for (const [, written = ''] of tryOrUndefined(() => fs.readFileSync(file, 'utf8'))?.matchAll(MENTION) ?? []) {
      for (const name of new Set([written, written.replace(/\W+$/, '')])) {
        const spelt = name.replaceAll('\\ ', ' ').replace(/^~(?=\/)/, () => userHome);
        const target = path.resolve(path.dirname(file), spelt);
        const stats =
          isMarkdown(target) || isWithin(workspace, target) ? tryOrUndefined(() => fs.statSync(target)) : undefined;
        if (
          !stats?.isFile() ||
          stats.size > WALK_LIMITS.mentionedBytes ||
          queue.size > files.length + WALK_LIMITS.files
        )
          continue;
        reach.add(target);
        queue.add(target);
      }
    }
  }
}

function addProfileFiles(reach: CopyList, profile: Profile, host: Host): void {
  const watched = (onRead: (file: string) => void): Host => ({
    ...host,
    read: (file) => (onRead(file), host.read(file)),
  });
  const { layout } =
    observeBoot(
      profile,
      watched((file) => reach.add(file)),
      profile.detectConfig(host),
    ) ?? {};
  for (const file of Object.keys(layout?.seen ?? {})) reach.add(file, 'marker');
}

export function collectFilesToCopy(profile: Profile, launch: Launch, host: Host, survey: DetectedConfig): CopyList {
  const reach = new CopyList(launch.neverCopied);
  const { workspace, cwd, userHome } = host;
  for (const folder of [workspace, cwd]) reach.add(folder);
  addNearbyMarkdown(reach, workspace, true);

  if (!profile.rooted) {
    const settings = survey.settings ?? {};
    const further = settings.extraFiles
      ? listMarkdownFiles(workspace).filter((name) => profile.mayLoad(name, settings))
      : [];
    for (const name of ['.git', 'memory', ...profile.bootFiles, ...further]) reach.add(path.join(workspace, name));
    return reach;
  }

  const roots = Object.values(survey.roots ?? {});
  for (const folder of [userHome, ...roots]) reach.add(folder);
  for (const folder of listFoldersUpward(cwd)) reach.add(path.join(folder, '.git'));
  addProfileFiles(reach, profile, host);
  // The folders above the workspace contain the user's other documents, so only what the profile asks for is copied from them.
  const onTheWay = [...listFoldersUpward(cwd).filter((folder) => isWithin(workspace, folder)), ...roots];
  const near = onTheWay.flatMap((folder) =>
    ['.', ...launch.hiddenFolders].flatMap((name) =>
      addNearbyMarkdown(reach, path.join(folder, name.replace('/**', '')), name.endsWith('/**')),
    ),
  );
  addMentionedFiles(reach, near, host);
  return reach;
}

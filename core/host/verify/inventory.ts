import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import path from 'node:path';
import type { Content, Inventory } from '../../../shared/preview/verify/recording.ts';

function contentOf(file: string, entry: fs.Dirent): Content | undefined {
  if (entry.isSymbolicLink()) return { symlink: fs.readlinkSync(file) };
  if (!entry.isFile()) return undefined;
  const bytes = fs.readFileSync(file);
  return isUtf8(bytes) ? bytes.toString() : { base64: bytes.toString('base64') };
}

/** All that a folder of the copy holds at this moment. */
export function inventoryOf(top: string): Inventory {
  const files: Record<string, Content> = {};
  const repositories: string[] = [];
  const folders = [top];
  for (const folder of folders) {
    for (const entry of fs.readdirSync(folder, { withFileTypes: true })) {
      const file = path.join(folder, entry.name);
      const content = contentOf(file, entry);
      if (entry.name === '.git') repositories.push(folder);
      else if (entry.isDirectory()) folders.push(file);
      else if (content !== undefined) files[file] = content;
    }
  }
  return { files, repositories };
}

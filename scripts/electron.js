import fs from 'node:fs';
import path from 'node:path';
import { ROOT } from './tools.js';

/** Looks where Electron's installer puts it. Importing the package instead would start a download. */
export function findElectron() {
  const folder = path.join(ROOT, 'node_modules', 'electron');
  const record = path.join(folder, 'path.txt');
  const binary = fs.existsSync(record) ? path.join(folder, 'dist', fs.readFileSync(record, 'utf8')) : undefined;
  return binary && fs.existsSync(binary) ? binary : undefined;
}

export function findDesktopProblem() {
  if (process.platform !== 'linux') return undefined;
  if (!process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) return 'there is no display for a desktop window';
  return process.getuid?.() === 0 ? 'Electron does not run as root with its sandbox on' : undefined;
}

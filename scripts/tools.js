// These scripts run before anything is installed, so they are plain JavaScript, typed by comments, and use Node alone.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = path.dirname(path.dirname(fileURLToPath(import.meta.url)));

/**
 * Runs a program in the checkout, and exits if it fails.
 * @param {string} program
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [env]
 */
export function run(program, args, env = process.env) {
  const { status, error } = spawnSync(program, args, { cwd: ROOT, stdio: 'inherit', env });
  if (error) console.error(`${program} could not be run: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/**
 * @param {string} script
 * @param {string[]} args
 */
export const runNode = (script, ...args) => run(process.execPath, [path.join(ROOT, script), ...args]);

/** Installs the packages, unless they are already installed from the same lock file. */
export function ensurePackages() {
  const stamp = path.join(ROOT, 'node_modules', '.steward-lock');
  const lockFile = path.join(ROOT, 'package-lock.json');
  const wanted = fs.existsSync(lockFile) ? createHash('sha256').update(fs.readFileSync(lockFile)).digest('hex') : '';
  if (fs.existsSync(stamp) && fs.readFileSync(stamp, 'utf8') === wanted) return;

  console.error('Installing packages…');
  // Within `npm install --global`, these would send the packages to the global folder.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !/^npm_config_(?:global|prefix|location|dry_run)$/i.test(name)),
  );
  const args = [
    wanted ? 'ci' : 'install',
    '--include=dev',
    '--ignore-scripts',
    '--no-audit',
    '--no-fund',
    '--loglevel=error',
  ];
  const npm = process.env.npm_execpath;
  if (npm?.endsWith('npm-cli.js')) run(process.execPath, [npm, ...args], env);
  else run('npm', args, env);
  fs.writeFileSync(stamp, wanted);
}

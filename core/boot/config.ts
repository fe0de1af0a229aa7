// Finds and reads OpenClaw's config. Only the boot's settings leave this file, since the rest holds credentials.
import fs from 'node:fs';
import path from 'node:path';
import JSON5 from 'json5';
import { isRecord, readOpenClawConfig, type ConfigReading } from '../../shared/boot/openclaw/config.ts';
import { messageOf, StewardError, type Problem } from '../../shared/errors.ts';
import { LIMITS } from '../../shared/limits.ts';
import { typedPath, type Machine } from '../context.ts';
import { explain } from '../disk/errors.ts';
import { tooLarge } from '../disk/folder.ts';

const CONFIG_NAME = 'openclaw.json';
const DEEPEST_INCLUDE = 10;

const unreadable = (file: string, cause: string): StewardError =>
  new StewardError('invalid', `The config ${file} ${cause}.`, 'Mend it: OpenClaw cannot start with it either.');

function overlay(under: unknown, over: unknown): unknown {
  if (Array.isArray(under) && Array.isArray(over)) return [under, over].flat();
  if (!isRecord(under) || !isRecord(over)) return over;
  return {
    ...under,
    ...Object.fromEntries(Object.entries(over).map(([key, value]) => [key, overlay(under[key], value)])),
  };
}

function parse(file: string): unknown {
  const stats = fs.statSync(file);
  if (!stats.isFile())
    throw new StewardError('invalid', `The config ${file} is not a file.`, `Give the path of ${CONFIG_NAME} itself.`);
  if (stats.size > LIMITS.fileBytes) throw tooLarge(file, stats.size);
  const bytes = fs.readFileSync(file);
  if (bytes.includes(0)) throw unreadable(file, 'is not saved as UTF-8');
  try {
    return JSON5.parse(bytes.toString());
  } catch (error) {
    throw unreadable(
      file,
      `does not parse: ${messageOf(error).replace(/^JSON5: (.*) at (\d+):(\d+)$/, '$1 on line $2, column $3')}`,
    );
  }
}

function load(file: string, includedFrom: readonly string[] = []): unknown {
  if (includedFrom.includes(file) || includedFrom.length > DEEPEST_INCLUDE)
    throw unreadable(file, 'includes itself, or is nested too deeply');
  const resolve = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(resolve);
    if (!isRecord(value)) return value;
    const { $include, ...own } = value;
    const included = [$include ?? []].flat().map((name: unknown) => {
      if (typeof name !== 'string') throw unreadable(file, 'has an $include that is not a path');
      return load(path.resolve(path.dirname(file), name), [...includedFrom, file]);
    });
    const rest = Object.fromEntries(Object.entries(own).map(([key, inner]) => [key, resolve(inner)]));
    return [...included, ...(included.length > 0 && Object.keys(rest).length === 0 ? [] : [rest])].reduce(overlay);
  };
  return resolve(parse(file));
}

function realOrAsIs(file: string): string {
  return fs.existsSync(file) ? fs.realpathSync(file) : file;
}

/** `at` is the workspace's path on the agent's machine, where that is not `workspace`. */
export function readConfig(machine: Machine, file: string, workspace: string, at = workspace): ConfigReading {
  const config = load(file);
  if (!isRecord(config)) throw unreadable(file, 'is not a set of settings in braces');
  return readOpenClawConfig(config, at, (written) => {
    if (written.startsWith('~/') && at !== workspace) return at.endsWith(written.slice(1));
    const absolute = typedPath(machine, written, path.dirname(file));
    return absolute === at || realOrAsIs(absolute) === workspace;
  });
}

export interface FoundConfig {
  readonly reading?: ConfigReading;
  /** Why the workspace's config could not be used. */
  readonly problem?: Problem;
  readonly assumptions: readonly string[];
}

/** Looks beside the workspace, as OpenClaw lays things out, and then for a config of this user's that names the workspace. */
export function findConfig(
  machine: Machine,
  workspace: string,
  { at, given }: { at?: string; given?: string } = {},
): FoundConfig {
  const beside = path.join(path.dirname(workspace), CONFIG_NAME);
  const usual = machine.openClawConfig ?? path.join(machine.userHome, '.openclaw', CONFIG_NAME);
  for (const file of given ? [given] : [beside, usual].filter((each) => fs.existsSync(each))) {
    const isOwn = file === given || file === beside;
    try {
      const reading = readConfig(machine, file, workspace, at);
      if (isOwn || reading.namesWorkspace)
        return {
          reading,
          assumptions: [...(given ? [] : [`The limits are those of ${file}`]), ...reading.assumptions],
        };
    } catch (error) {
      const problem = explain(error);
      return {
        problem: isOwn ? problem : undefined,
        assumptions: [`Default limits, because of this: ${problem.message}`],
      };
    }
  }
  return { assumptions: [] };
}

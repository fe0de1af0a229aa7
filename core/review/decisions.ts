// Each decision is a file of its own, so that two computers' decisions merge without touching.
import { randomBytes } from 'node:crypto';
import { pathsUnder, type Edits } from '../../shared/files/paths.ts';
import { decisionsFolder } from '../../shared/fleet/layout.ts';
import { decisionSchema, type Decision, type Decisions } from '../../shared/review/decision.ts';
import { parseRecord, toJson } from '../disk/json.ts';
import type { Fleet } from '../fleet/fleet.ts';

export const decisionFile = (agent: string, name: string): string => `${decisionsFolder(agent)}${name}.json`;

export function readDecisionFile(
  file: string,
  text: string,
): { agent: string; name: string; decision: Decision } | undefined {
  const [, agent, name] = /^\.steward\/agents\/([^/]+)\/decisions\/([^/]+)\.json$/.exec(file) ?? [];
  return agent && name ? { agent, name, decision: parseRecord(decisionSchema, text, file) } : undefined;
}

const filesOf = (fleet: Fleet, agent: string): string[] => pathsUnder(fleet.files, decisionsFolder(agent));

export function decisionsOf(fleet: Fleet, agent: string): Decisions {
  return filesOf(fleet, agent).flatMap((file) => {
    const found = readDecisionFile(file, fleet.files[file] ?? '');
    return found ? [[found.name, found.decision] as const] : [];
  });
}

export function decisionEdit(fleet: Fleet, agent: string, decision: Decision): Edits {
  const last = Number.parseInt(filesOf(fleet, agent).at(-1)?.slice(decisionsFolder(agent).length) ?? '', 10) || 0;
  return {
    [decisionFile(agent, `${String(last + 1).padStart(6, '0')}-${randomBytes(4).toString('hex')}`)]: toJson(decision),
  };
}

// Measures what changes cost at boot, by comparing the agent's main session with them accepted and with them rejected.
import { groupBy } from '../../base/group-by.ts';
import { withEdits } from '../../base/paths/paths.ts';
import { isBlank, lineAt, lineTexts } from '../../base/text/lines.ts';
import { estimateTokens } from '../../base/text/tokens.ts';
import { bootOf, forecastOf, type Forecast } from '../../preview/boot/forecast.ts';
import type { AgentSubject } from '../../preview/boot/subject.ts';
import { pinnedFile } from '../../preview/pins/check.ts';
import { passagesOf } from '../../preview/pins/locate.ts';
import { fileIn, isLosing, isTried, type Boot, type BootFile, type SizeUnit } from '../../runtimes/common/boot/boot.ts';
import { lineFates } from '../../runtimes/common/boot/coverage.ts';
import { guardedIn } from '../../sync/protocol/guard.ts';
import { withEffects } from '../../sync/steward/decision.ts';
import { outcomeOf } from './decide.ts';
import type { Item } from './inbox.ts';

/** The agent's state after a decision. If the changes are another agent's, only the effect on shared files counts. */
export function after(subject: AgentSubject, items: readonly Item[], action: 'accept' | 'reject'): AgentSubject {
  const decidable = items.filter(({ change }) => change.heldBecause !== 'block');
  return [...groupBy(decidable, (item) => item.layer)].reduce((now, [layer, own]) => {
    const { fleet, standing } = now;
    const { edits, effects } = outcomeOf(layer, own, fleet, { action });
    const isOwn = own[0]?.change.agent === standing.name;
    return {
      ...now,
      fleet: { ...fleet, files: withEdits(fleet.files, edits) },
      standing: isOwn ? { ...standing, decided: withEffects(standing.decided, effects) } : standing,
    };
  }, subject);
}

export interface BootLine {
  readonly path: string;
  readonly line: number;
  readonly text: string;
  readonly pinned: boolean;
}

export interface ChangeCost {
  readonly unit: SizeUnit;
  /** How much the prompt grows at every start. At a size limit it does not grow, because other text is cut instead. */
  readonly tokens: number;
  /** The changed files as they boot with the changes, and how much each one grows. */
  readonly files: readonly (BootFile & { readonly delta: number })[];
  /** The lines that reach the prompt only without the changes, and those that reach it only with them. */
  readonly pushedOut: readonly BootLine[];
  readonly broughtBack: readonly BootLine[];
  /** How many of the changes' own lines are cut. */
  readonly cut: number;
}

interface Side {
  readonly forecast: Forecast;
  readonly boot: Boot;
  /** The lines that are cut, in whole or in part. */
  readonly lost: readonly BootLine[];
}

/** A requested edit is in the boot block only until the agent makes it, so it does not count towards the cost. */
function withoutRequests(subject: AgentSubject): AgentSubject {
  const { standing } = subject;
  const { machine } = standing.expected;
  const free = guardedIn(standing.expected).filter((path) => machine?.guard?.[path] !== 'dropped');
  const guard = { ...machine?.guard, ...Object.fromEntries(free.map((path) => [path, 'unwritten' as const])) };
  return {
    ...subject,
    standing: { ...standing, expected: { ...standing.expected, machine: machine && { ...machine, guard } } },
  };
}

function sideOf(subject: AgentSubject): Side {
  const forecast = forecastOf(withoutRequests(subject), { owedMade: true });
  const boot = bootOf(forecast, 'main');
  const lost = boot.files.filter(isLosing).flatMap((file) => {
    const source = forecast.source.files[file.name] ?? '';
    const fates = lineFates(source, source, file);
    const pins = subject.standing.config.pins.filter((pin) => pinnedFile(forecast, pin.file) === file.name);
    const pinned = new Set(
      pins.flatMap((pin) => passagesOf(pin, source).flat()).map(({ from }) => lineAt(source, from)),
    );
    return lineTexts(source).flatMap((text, at): BootLine[] =>
      isBlank(text) || ['kept', 'removed'].includes(fates[at]?.fate ?? 'kept')
        ? []
        : [{ path: file.name, line: at + 1, text, pinned: pinned.has(at + 1) }],
    );
  });
  return { forecast, boot, lost };
}

/** The lines that are cut in `side`, but reach the prompt in `other`. */
function lostOnlyIn(side: Side, other: Side): BootLine[] {
  const arriving = new Map<string, number>();
  const tally = (path: string, text: string, by: number): number => {
    const left = (arriving.get(`${path}\n${text}`) ?? 0) + by;
    arriving.set(`${path}\n${text}`, left);
    return left;
  };
  for (const [from, by] of [
    [other, 1],
    [side, -1],
  ] as const) {
    for (const { name } of from.boot.files.filter(isTried))
      for (const text of lineTexts(from.forecast.source.files[name] ?? '')) tally(name, text, by);
    for (const { path, text } of from.lost) tally(path, text, -by);
  }
  return side.lost.filter(({ path, text }) => tally(path, text, -1) >= 0);
}

/** All `items` must belong to one agent, and `subject` must include the text of their files. */
export function costOfChanges(subject: AgentSubject, items: readonly Item[]): ChangeCost {
  const [accepted, rejected] = [sideOf(after(subject, items, 'accept')), sideOf(after(subject, items, 'reject'))];
  const added = new Set(items.flatMap(({ change }) => change.added.map((text) => `${change.path}\n${text}`)));
  const paths = new Set(items.map(({ change }) => change.path));
  return {
    unit: accepted.forecast.profile.unit,
    tokens: estimateTokens(accepted.boot.prompt) - estimateTokens(rejected.boot.prompt),
    files: accepted.boot.files
      .filter(({ name }) => paths.has(name))
      .map((file) => ({
        ...file,
        injected: null,
        delta: file.written - (fileIn(rejected.boot, file.name)?.written ?? 0),
      })),
    pushedOut: lostOnlyIn(accepted, rejected),
    broughtBack: lostOnlyIn(rejected, accepted),
    cut: accepted.lost.filter(({ path, text }) => added.has(`${path}\n${text}`)).length,
  };
}

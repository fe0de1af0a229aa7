// What changes cost at boot: the agent's main session with them accepted, beside the same with them rejected.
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

/** An agent as it would be after a ruling. On another agent's changes, only what that does to the shared files counts. */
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
  /** What the prompt grows by at every start. Past a limit that is nothing: other text gives way. */
  readonly tokens: number;
  /** The changed files as they boot with the changes, and by how much those make them grow. */
  readonly files: readonly (BootFile & { readonly delta: number })[];
  /** The lines that arrive without the changes and not with them, and the other way round. */
  readonly pushedOut: readonly BootLine[];
  readonly broughtBack: readonly BootLine[];
  /** How many of the changes' own lines are cut. */
  readonly cut: number;
}

interface Side {
  readonly forecast: Forecast;
  readonly boot: Boot;
  /** The lines that do not arrive whole. */
  readonly lost: readonly BootLine[];
}

/** A request for an owed edit stands in the boot block only until it is carried out, so it is no part of what a change costs. */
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

/** The lines that one side loses, though the other has them and they arrive there. */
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

/** `items` are one agent's, and `subject` has the text of their files. */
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

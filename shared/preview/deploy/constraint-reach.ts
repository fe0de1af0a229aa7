// For one agent: the sessions in which a constraint loads, whether it is enforced, and what it has stopped.
import { oncePer } from '../../base/memoize.ts';
import { asDecoded } from '../../base/text/raw-bytes.ts';
import { isSameTitle, listed } from '../../base/text/wording.ts';
import { hasMatchers, type Constraint, type Rule } from '../../documents/constraints/constraint.ts';
import { fingerprintOf, type HookReport, type Stop } from '../../documents/preflight/enforcement.ts';
import { isWanted, type Boot } from '../../runtimes/common/boot/boot.ts';
import { SESSION_NAMES, type Session } from '../../base/sessions.ts';
import { whyUnseen } from '../../runtimes/common/boot/unseen.ts';
import { blockRange } from '../../sync/boot-block/block-region.ts';
import { ruleLine } from '../../sync/boot-block/block.ts';
import { bootOf, type Forecast } from '../boot/forecast.ts';
import { fateOf, textIn, type Fate } from '../trace/arrival.ts';

/** Leaves out sessions that load no files, because nothing can reach them. */
const bootsOf = oncePer((forecast: Forecast) =>
  forecast.profile.sessions.map((session) => bootOf(forecast, session)).filter(({ files }) => files.some(isWanted)),
);

export interface Loading {
  readonly loads: readonly Session[];
  readonly cut: readonly Session[];
  readonly unknown: readonly Session[];
  /** No full stop. */
  readonly reason: string;
}

export function loadingOf(forecast: Forecast, rule: Rule): Loading {
  const { blockFile } = forecast.profile;
  const [text, line] = [textIn(forecast, blockFile), asDecoded(ruleLine(rule, false))];
  const block = blockRange(text);
  const from = text.slice(0, block.to).indexOf(line, block.from);
  function fateIn(boot: Boot): Fate {
    const unseen = whyUnseen(forecast.source, blockFile);
    if (unseen) return { arrival: 'unknown', reason: unseen };
    if (from === -1) return { arrival: 'cut', reason: 'The boot block has no room for it' };
    const fate = fateOf(forecast, boot, blockFile, { from, to: from + line.length });
    return fate.arrival === 'whole' && boot.unheard ? { arrival: 'unknown', reason: boot.unheard } : fate;
  }
  const fates = bootsOf(forecast).map((boot) => ({ session: boot.session, ...fateIn(boot) }));
  const [whole, unknown] = ['whole', 'unknown'].map((wanted) => fates.filter(({ arrival }) => arrival === wanted));
  const cut = fates.filter(({ arrival }) => arrival !== 'whole' && arrival !== 'unknown');
  const sessionsOf = (some = fates): Session[] => some.map(({ session }) => session);
  return {
    loads: sessionsOf(whole),
    cut: sessionsOf(cut),
    unknown: sessionsOf(unknown),
    reason: (cut[0] ?? unknown?.[0])?.reason ?? (fates.length > 0 ? '' : 'No session loads any file'),
  };
}

export function loadingNote({ loads, cut, unknown, reason }: Loading): string {
  if (cut.length === 0 && unknown.length > 0) return `Unknown. ${reason}`;
  if (cut.length === 0) return loads.length > 0 ? 'Every session' : reason;
  return loads.length === 0
    ? reason
    : `${reason} (${listed(cut.map((session) => SESSION_NAMES[session].toLowerCase()))})`;
}

export interface Enforcing {
  readonly state: 'enforced' | 'told' | 'earlier' | 'undeployed' | 'unenforced' | 'unknown';
  readonly label: string;
  readonly reason: string;
}

export function enforcingOf(constraint: Constraint, hook: HookReport | undefined, unheard?: string): Enforcing {
  const not = (state: Enforcing['state'], reason: string, label = 'Not enforced'): Enforcing => ({
    state,
    label,
    reason,
  });
  if (constraint.mistakes.length > 0) return not('unenforced', 'It has a mistake.');
  if (!hasMatchers(constraint)) return not('told', 'It has no matcher, so it is only told at boot.');
  if (unheard) return not('unknown', `${unheard}.`, 'Unknown');
  if (!hook) return not('unenforced', 'Its machine has not reported yet.');
  if (hook.hindrance) return not('unenforced', `${hook.hindrance.message} ${hook.hindrance.next}`);
  const fingerprint = fingerprintOf(constraint);
  const there = hook.rules.filter((each) => each.split(':')[0] === fingerprint.split(':')[0]);
  if (there.length > 0 && !there.includes(fingerprint))
    return not('earlier', 'An earlier version is enforced until you deploy, and its machine syncs.', 'Earlier version');
  if (there.length === 0)
    return not('undeployed', 'Its machine does not have this rule. Deploy, and let it sync.', 'Not there yet');
  return { state: 'enforced', label: 'Enforced', reason: 'Its hook checks each tool call.' };
}

export const stopsOf = ({ title }: Rule, hook: HookReport | undefined): Stop[] =>
  hook?.stops.filter(({ rules }) => rules.some((each) => isSameTitle(each, title))) ?? [];

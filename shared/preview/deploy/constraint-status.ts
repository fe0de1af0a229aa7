// For one agent: the sessions in which a constraint loads, whether it is enforced, and what it has stopped.
import { memoizeWeak } from '../../base/memoize.ts';
import { SESSION_LABELS, type SessionKind } from '../../base/sessions.ts';
import { formatList, isSameTitle } from '../../base/text/format.ts';
import { replaceRawBytes } from '../../base/text/raw-bytes.ts';
import { hasMatchers, type Constraint, type Rule } from '../../documents/constraints/constraint.ts';
import { getRuleFingerprint, type HookReport, type HookStop } from '../../documents/preflight/hook-report.ts';
import { isAttemptedOrUnknown, type Boot } from '../../runtimes/common/boot/boot.ts';
import { explainUnknownFile } from '../../runtimes/common/boot/unknown-files.ts';
import { findBlockRange } from '../../sync/boot-block/block-region.ts';
import { formatRuleLine } from '../../sync/boot-block/block.ts';
import { bootForecast, type Forecast } from '../boot/forecast.ts';
import { getDecodedText, getRangeOutcome, type PassageOutcome } from '../trace/outcome.ts';

/** Leaves out sessions that load no files, because nothing can reach them. */
const getLoadingBoots = memoizeWeak((forecast: Forecast) =>
  forecast.profile.sessions
    .map((session) => bootForecast(forecast, session))
    .filter(({ files }) => files.some(isAttemptedOrUnknown)),
);

export interface ConstraintLoading {
  readonly loads: readonly SessionKind[];
  readonly cut: readonly SessionKind[];
  readonly unknown: readonly SessionKind[];
  /** Why it is cut or unknown, as a sentence without its full stop. */
  readonly reason: string;
}

export function getConstraintLoading(forecast: Forecast, rule: Rule): ConstraintLoading {
  const { blockFile } = forecast.profile;
  const [text, line] = [getDecodedText(forecast, blockFile), replaceRawBytes(formatRuleLine(rule, false))];
  const block = findBlockRange(text);
  const from = text.slice(0, block.to).indexOf(line, block.from);
  function getOutcome(boot: Boot): PassageOutcome {
    const reason = explainUnknownFile(forecast.source, blockFile);
    if (reason) return { arrival: 'unknown', reason };
    if (from === -1) return { arrival: 'cut', reason: 'The boot block has no room for it' };
    const outcome = getRangeOutcome(forecast, boot, blockFile, { from, to: from + line.length });
    return outcome.arrival === 'whole' && boot.unheard ? { arrival: 'unknown', reason: boot.unheard } : outcome;
  }
  const outcomes = getLoadingBoots(forecast).map((boot) => ({ session: boot.session, ...getOutcome(boot) }));
  const [whole, unknown] = ['whole', 'unknown'].map((wanted) => outcomes.filter(({ arrival }) => arrival === wanted));
  const cut = outcomes.filter(({ arrival }) => arrival !== 'whole' && arrival !== 'unknown');
  const listSessions = (some = outcomes): SessionKind[] => some.map(({ session }) => session);
  return {
    loads: listSessions(whole),
    cut: listSessions(cut),
    unknown: listSessions(unknown),
    reason: (cut[0] ?? unknown?.[0])?.reason ?? (outcomes.length > 0 ? '' : 'No session loads any file'),
  };
}

export function describeConstraintLoading({ loads, cut, unknown, reason }: ConstraintLoading): string {
  if (cut.length === 0 && unknown.length > 0) return `Unknown. ${reason}`;
  if (cut.length === 0) return loads.length > 0 ? 'Every session' : reason;
  return loads.length === 0
    ? reason
    : `${reason} (${formatList(cut.map((session) => SESSION_LABELS[session].toLowerCase()))})`;
}

export interface ConstraintEnforcement {
  /** `told`: it is only in the prompt. `earlier`: the machine enforces an earlier version. */
  readonly state: 'enforced' | 'told' | 'earlier' | 'undeployed' | 'unenforced' | 'unknown';
  readonly label: string;
  readonly reason: string;
}

export function getConstraintEnforcement(
  constraint: Constraint,
  hook: HookReport | undefined,
  unheard?: string,
): ConstraintEnforcement {
  const inactive = (
    state: ConstraintEnforcement['state'],
    reason: string,
    label = 'Not enforced',
  ): ConstraintEnforcement => ({
    state,
    label,
    reason,
  });
  if (constraint.mistakes.length > 0) return inactive('unenforced', 'It has an error.');
  if (!hasMatchers(constraint)) return inactive('told', 'It has no matcher, so it is in the prompt, but not enforced.');
  if (unheard) return inactive('unknown', `${unheard}.`, 'Unknown');
  if (!hook) return inactive('unenforced', 'Its machine has not reported yet.');
  if (hook.hindrance) return inactive('unenforced', `${hook.hindrance.message} ${hook.hindrance.next}`);
  const fingerprint = getRuleFingerprint(constraint);
  const deployed = hook.rules.filter((each) => each.split(':')[0] === fingerprint.split(':')[0]);
  if (deployed.length > 0 && !deployed.includes(fingerprint))
    return inactive(
      'earlier',
      'An earlier version is enforced until you deploy and its machine syncs.',
      'Earlier version',
    );
  if (deployed.length === 0)
    return inactive(
      'undeployed',
      'Its machine does not have this constraint. Deploy, and let it sync.',
      'Not deployed yet',
    );
  return { state: 'enforced', label: 'Enforced', reason: 'Its hook checks each tool call.' };
}

export const listConstraintStops = ({ title }: Rule, hook: HookReport | undefined): HookStop[] =>
  hook?.stops.filter(({ rules }) => rules.some((each) => isSameTitle(each, title))) ?? [];

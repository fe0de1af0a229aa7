// For one agent: the sessions in which a constraint loads, whether it is enforced, and what it has stopped.
import { memoizeWeak } from '../../base/memoize.ts';
import { SESSION_LABELS, type SessionKind } from '../../base/sessions.ts';
import { formatList, isSameTitle } from '../../base/text/format.ts';
import { replaceRawBytes } from '../../base/text/raw-bytes.ts';
import { hasMatchers, type BaseConstraint, type Constraint } from '../../documents/constraints/constraint.ts';
import { getConstraintFingerprint, type HookReport, type HookStop } from '../../documents/preflight/hook-report.ts';
import { isAttemptedOrUnknown, type Boot } from '../../runtimes/common/boot/boot.ts';
import { explainUnknownFile } from '../../runtimes/common/boot/unknown-files.ts';
import { findBlockRange } from '../../sync/boot-block/block-region.ts';
import { formatConstraintLine } from '../../sync/boot-block/block.ts';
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

export function getConstraintLoading(forecast: Forecast, constraint: BaseConstraint): ConstraintLoading {
  const { blockFile } = forecast.profile;
  const [text, line] = [getDecodedText(forecast, blockFile), replaceRawBytes(formatConstraintLine(constraint, false))];
  const block = findBlockRange(text);
  const from = text.slice(0, block.to).indexOf(line, block.from);
  function getOutcome(boot: Boot): PassageOutcome {
    const reason = explainUnknownFile(forecast.source, blockFile);
    if (reason) return { arrival: 'unknown', reason };
    if (from === -1) return { arrival: 'cut', reason: 'The boot block has no room for it' };
    const outcome = getRangeOutcome(forecast, boot, blockFile, { from, to: from + line.length });
    return outcome.arrival === 'whole' && boot.staleReason ? { arrival: 'unknown', reason: boot.staleReason } : outcome;
  }
  const outcomes = getLoadingBoots(forecast).map((boot) => ({ session: boot.session, ...getOutcome(boot) }));
  const whole = outcomes.filter(({ arrival }) => arrival === 'whole');
  const unknown = outcomes.filter(({ arrival }) => arrival === 'unknown');
  const cut = outcomes.filter(({ arrival }) => arrival !== 'whole' && arrival !== 'unknown');
  const listSessions = (some: typeof outcomes): SessionKind[] => some.map(({ session }) => session);
  const reason = (cut[0] ?? unknown[0])?.reason ?? (outcomes.length > 0 ? '' : 'No session loads any file');
  return { loads: listSessions(whole), cut: listSessions(cut), unknown: listSessions(unknown), reason };
}

export function describeConstraintLoading({ loads, cut, unknown, reason }: ConstraintLoading): string {
  if (cut.length === 0 && unknown.length > 0) return `Unknown. ${reason}`;
  if (cut.length === 0) return loads.length > 0 ? 'Every session' : reason;
  return loads.length === 0
    ? reason
    : `${reason} (${formatList(cut.map((session) => SESSION_LABELS[session].toLowerCase()))})`;
}

const ENFORCEMENT_LABELS = {
  enforced: 'Enforced',
  told: 'Not enforced',
  earlier: 'Earlier version',
  undeployed: 'Not deployed yet',
  unenforced: 'Not enforced',
  unknown: 'Unknown',
};

export interface ConstraintEnforcement {
  /** `told` means that the constraint is only in the prompt. */
  readonly state: keyof typeof ENFORCEMENT_LABELS;
  readonly label: string;
  readonly reason: string;
}

function toResult(state: ConstraintEnforcement['state'], reason: string): ConstraintEnforcement {
  return { state, label: ENFORCEMENT_LABELS[state], reason };
}

export function getConstraintEnforcement(
  constraint: Constraint,
  hook: HookReport | undefined,
  staleReason?: string,
): ConstraintEnforcement {
  if (constraint.mistakes.length > 0) return toResult('unenforced', 'It has an error.');
  if (!hasMatchers(constraint)) return toResult('told', 'It has no matcher, so it is in the prompt, but not enforced.');
  if (staleReason) return toResult('unknown', `${staleReason}.`);
  if (!hook) return toResult('unenforced', 'Its machine has not reported yet.');
  if (hook.hindrance) return toResult('unenforced', `${hook.hindrance.message} ${hook.hindrance.next}`);
  const fingerprint = getConstraintFingerprint(constraint);
  if (hook.rules.includes(fingerprint)) return toResult('enforced', 'Its hook checks each tool call.');
  return hook.rules.some((each) => each.split(':')[0] === fingerprint.split(':')[0])
    ? toResult('earlier', 'An earlier version is enforced until you deploy and its machine syncs.')
    : toResult('undeployed', 'Its machine does not have this constraint. Deploy, and let it sync.');
}

export const listConstraintStops = ({ title }: BaseConstraint, hook: HookReport | undefined): HookStop[] =>
  hook?.stops.filter(({ rules }) => rules.some((each) => isSameTitle(each, title))) ?? [];

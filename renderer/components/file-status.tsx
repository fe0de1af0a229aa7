// One wording and one colour for a file's fate, wherever it shows.
import { Check, CircleHelp, Clock, Minus, PencilLine, Scissors, SearchX, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { percent } from '../../shared/base/text/wording.ts';
import { carriedIn } from '../../shared/preview/boot/forecast.ts';
import { PIN_WORDS, type PinState } from '../../shared/preview/pins/check.ts';
import {
  fileIn,
  isLosing,
  isNearLimit,
  survivalOf,
  type Boot,
  type BootFile,
} from '../../shared/runtimes/common/boot/boot.ts';
import { asShown, isUncertain } from '../../shared/runtimes/common/boot/unseen.ts';
import type { Carried } from '../../shared/sync/boot-block/block.ts';
import { labelOf, type Pin } from '../../shared/sync/fleet/pin.ts';
import { toastError } from '../state/app.ts';
import type { Outlook } from '../state/outlook.ts';
import { callWithUndo } from '../state/project.ts';
import { Badge, type Tone } from '../ui/Badge.tsx';

export interface Status {
  readonly tone: Tone;
  readonly icon?: LucideIcon;
  readonly label: string;
}

const LOADS: Status = { tone: 'green', icon: Check, label: 'Loads' };
export const UNKNOWN: Status = { tone: 'amber', icon: CircleHelp, label: 'Unknown' };
const NEAR_LIMIT: Status = { tone: 'amber', label: 'Near limit' };
const grey = (label: string): Status => ({ tone: 'grey', icon: Minus, label });
const red = (label: string): Status => ({ tone: 'red', icon: Scissors, label });

const CARRIED: Record<Carried, Status> = {
  full: LOADS,
  rules: LOADS,
  pointer: grey('On demand'),
  'no-room': red('No room'),
  empty: grey('Empty'),
  off: grey('Not loaded'),
};

export function fateOf({ status, survival }: Pick<BootFile, 'status' | 'survival'>): Status {
  if (status === 'cut') return red(`${percent(1 - survival)} cut`);
  if (status === 'unknown') return UNKNOWN;
  return { whole: LOADS, dropped: red('Dropped'), missing: grey('Missing'), 'not-loaded': grey('Not loaded') }[status];
}

export function statusOf({ forecast, boot }: Outlook, name: string): Status {
  const file = fileIn(boot, name);
  const carried = file?.status === 'not-loaded' ? carriedIn(forecast, name) : undefined;
  if (carried) {
    const carrier = fileIn(boot, forecast.profile.blockFile);
    if (carrier && CARRIED[carried] === LOADS && asShown(boot, carrier).status === 'unknown') return UNKNOWN;
    return carrier?.injected === null && carried !== 'empty' ? grey('Not loaded') : CARRIED[carried];
  }
  if (!file || file.status === 'not-loaded')
    return grey(/^(?:@home\/)?@?memory\//.test(name) ? 'On demand' : file?.reason === 'Empty' ? 'Empty' : 'Not loaded');
  const shown = asShown(boot, file);
  return isNearLimit(shown) ? NEAR_LIMIT : fateOf(shown);
}

export function overallStatus(boot: Boot): Status {
  if (isUncertain(boot)) return UNKNOWN;
  if (boot.files.some(isLosing)) return red(`${percent(1 - survivalOf(boot))} cut`);
  if (!boot.files.some((file) => file.status === 'whole')) return grey('No files');
  return boot.files.some(isNearLimit) ? NEAR_LIMIT : LOADS;
}

/** `compact` suits a narrow list. */
export function StatusBadge({ status, compact = false }: { status: Status; compact?: boolean }): ReactNode {
  return (
    <Badge tone={status.tone} icon={compact ? undefined : status.icon}>
      {compact ? status.label.toLowerCase() : status.label}
    </Badge>
  );
}

const LOOKS: Record<PinState['status'], Omit<Status, 'label'>> = {
  holds: { tone: 'green', icon: Check },
  waits: { tone: 'amber', icon: Clock },
  changed: { tone: 'red', icon: PencilLine },
  unknown: { tone: 'amber', icon: CircleHelp },
  cut: { tone: 'red', icon: Scissors },
  gone: { tone: 'red', icon: SearchX },
};

export const pinStatus = ({ status }: PinState): Status => ({ ...LOOKS[status], label: PIN_WORDS[status] });

export function unpin(root: string, agent: string, pin: Pin): void {
  callWithUndo('pins.remove', { root, agent, pin }, `Unpinned ${labelOf(pin)}.`).catch(toastError);
}

// The labels and colours that say whether a file or a pin reaches the prompt. All screens use them.
import { Check, CircleHelp, Clock, Minus, PencilLine, PinOff, Scissors, SearchX, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatPercent } from '../../shared/base/text/format.ts';
import { getBlockInclusion } from '../../shared/preview/boot/forecast.ts';
import { PIN_LABELS, type PinState } from '../../shared/preview/pins/check.ts';
import {
  findBootFile,
  getBootSurvival,
  isCutOrDropped,
  isNearLimit,
  type Boot,
  type BootFile,
} from '../../shared/runtimes/common/boot/boot.ts';
import { isBootUncertain, toDisplayedFile } from '../../shared/runtimes/common/boot/unknown-files.ts';
import type { BlockInclusion } from '../../shared/sync/boot-block/block.ts';
import { formatPin, type Pin } from '../../shared/sync/fleet/pin.ts';
import type { BootPreview } from '../state/boot-preview.ts';
import { runWithUndo } from '../state/project.ts';
import { Badge, type Tone } from '../ui/Badge.tsx';
import { IconButton } from '../ui/Button.tsx';

export interface BadgeStatus {
  readonly tone: Tone;
  readonly icon?: LucideIcon;
  readonly label: string;
}

const LOADS: BadgeStatus = { tone: 'green', icon: Check, label: 'Loads' };
export const UNKNOWN_STATUS: BadgeStatus = { tone: 'amber', icon: CircleHelp, label: 'Unknown' };
const NEAR_LIMIT: BadgeStatus = { tone: 'amber', label: 'Near limit' };
const greyStatus = (label: string): BadgeStatus => ({ tone: 'grey', icon: Minus, label });
const cutStatus = (label: string): BadgeStatus => ({ tone: 'red', icon: Scissors, label });

const BOOT_BLOCK_STATUSES: Record<BlockInclusion, BadgeStatus> = {
  full: LOADS,
  constraints: LOADS,
  pointer: greyStatus('On demand'),
  'no-room': cutStatus('No room'),
  empty: greyStatus('Empty'),
  off: greyStatus('Not loaded'),
};

export function getLoadStatus({ status, survival }: Pick<BootFile, 'status' | 'survival'>): BadgeStatus {
  if (status === 'cut') return cutStatus(`${formatPercent(1 - survival)} cut`);
  if (status === 'unknown') return UNKNOWN_STATUS;
  return {
    whole: LOADS,
    dropped: cutStatus('Dropped'),
    missing: greyStatus('Missing'),
    'not-loaded': greyStatus('Not loaded'),
  }[status];
}

export function getFileStatus({ forecast, boot }: BootPreview, name: string): BadgeStatus {
  const file = findBootFile(boot, name);
  const inclusion = file?.status === 'not-loaded' ? getBlockInclusion(forecast, name) : undefined;
  if (inclusion) {
    const carrier = findBootFile(boot, forecast.profile.blockFile);
    if (carrier && BOOT_BLOCK_STATUSES[inclusion] === LOADS && toDisplayedFile(boot, carrier).status === 'unknown')
      return UNKNOWN_STATUS;
    return carrier?.injected === null && inclusion !== 'empty'
      ? greyStatus('Not loaded')
      : BOOT_BLOCK_STATUSES[inclusion];
  }
  if (!file || file.status === 'not-loaded')
    return greyStatus(/^(?:@home\/)?@?memory\//.test(name) ? 'On demand' : file?.isEmpty ? 'Empty' : 'Not loaded');
  const shown = toDisplayedFile(boot, file);
  return isNearLimit(shown) ? NEAR_LIMIT : getLoadStatus(shown);
}

export function getBootStatus(boot: Boot): BadgeStatus {
  if (isBootUncertain(boot)) return UNKNOWN_STATUS;
  if (boot.files.some(isCutOrDropped)) return cutStatus(`${formatPercent(1 - getBootSurvival(boot))} cut`);
  if (!boot.files.some((file) => file.status === 'whole')) return greyStatus('No files');
  return boot.files.some(isNearLimit) ? NEAR_LIMIT : LOADS;
}

/** `compact` leaves out the icon, for narrow lists. */
export function StatusBadge({ status, compact = false }: { status: BadgeStatus; compact?: boolean }): ReactNode {
  return (
    <Badge tone={status.tone} icon={compact ? undefined : status.icon}>
      {compact ? status.label.toLowerCase() : status.label}
    </Badge>
  );
}

const PIN_STYLES: Record<PinState['status'], Omit<BadgeStatus, 'label'>> = {
  holds: { tone: 'green', icon: Check },
  waits: { tone: 'amber', icon: Clock },
  changed: { tone: 'red', icon: PencilLine },
  unknown: { tone: 'amber', icon: CircleHelp },
  cut: { tone: 'red', icon: Scissors },
  gone: { tone: 'red', icon: SearchX },
};

export const PinBadge = ({ state: { status } }: { state: PinState }): ReactNode => (
  <StatusBadge status={{ ...PIN_STYLES[status], label: PIN_LABELS[status] }} />
);

export function UnpinButton({ root, agent, pin }: { root: string; agent: string; pin: Pin }): ReactNode {
  const unpin = (): void => runWithUndo('pins.remove', { root, agent, pin }, `Unpinned ${formatPin(pin)}.`);
  return <IconButton icon={PinOff} label={`Unpin ${formatPin(pin)}`} onClick={unpin} />;
}

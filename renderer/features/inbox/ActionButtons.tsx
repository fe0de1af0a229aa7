import type { ReactNode } from 'react';
import { Button } from '../../ui/Button.tsx';
import { useKeys } from './use-keys.ts';

export interface KeyedAction {
  /** A key name for `useKeys`. */
  readonly key: string;
  readonly label: string;
  readonly title?: string;
  /** The key works, but there is no button. */
  readonly isHidden?: boolean;
  readonly run: () => void;
}

const KEY_LABELS: Partial<Record<string, string>> = {
  escape: 'Esc',
  arrowup: '↑',
  arrowdown: '↓',
  'shift+a': 'Shift A',
};

interface Props {
  readonly choices: readonly (KeyedAction | false)[];
  readonly look?: 'plain' | 'quiet';
  readonly hasPrimary?: boolean;
}

/** Buttons with keyboard shortcuts. Entries that are `false` are skipped. */
export function ActionButtons({ choices, look = 'plain', hasPrimary = false }: Props): ReactNode {
  const offered = choices.filter((choice) => choice !== false);
  useKeys(Object.fromEntries(offered.map(({ key, run }) => [key, run])));
  return offered
    .filter(({ isHidden }) => !isHidden)
    .map(({ key, label, title, run }, index) => (
      <Button
        key={key}
        look={hasPrimary && index === 0 ? 'primary' : look}
        title={title}
        shortcut={KEY_LABELS[key] ?? key.toUpperCase()}
        onClick={run}
      >
        {label}
      </Button>
    ));
}

import { Check, Pencil, Share2, X, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { IconButton } from '../../ui/Button.tsx';
import type { KeyedAction } from './ActionButtons.tsx';

const ICONS: Partial<Record<string, LucideIcon>> = { a: Check, r: X, e: Pencil, s: Share2 };

/** The commonest choices for the entry under the pointer. They have no keys, because the keys act on the focus. */
export function EntryTools({ choices }: { choices: readonly (KeyedAction | false)[] }): ReactNode {
  return (
    <div className="entry-tools" role="group" aria-label="This change">
      {choices.map(
        (choice) =>
          choice &&
          ICONS[choice.key] && (
            <IconButton key={choice.key} icon={ICONS[choice.key]} label={choice.label} onClick={choice.run} />
          ),
      )}
    </div>
  );
}

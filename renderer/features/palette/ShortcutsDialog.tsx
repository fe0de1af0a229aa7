import './palette.css';
import type { ReactNode } from 'react';
import { openDialog } from '../../state/dialog.ts';
import { MODIFIER_KEY } from '../../state/menu-actions.ts';
import { Dialog } from '../../ui/Dialog.tsx';

const SHORTCUTS: Readonly<Record<string, readonly (readonly [description: string, ...keys: string[]])[]>> = {
  Anywhere: [
    ['Open the command palette', `${MODIFIER_KEY} K`],
    ['Show this list', `${MODIFIER_KEY} /`],
    ['Close a dialog', 'Esc'],
  ],
  'In a file': [
    ['Save', `${MODIFIER_KEY} S`],
    ['Find', `${MODIFIER_KEY} F`],
    ['The next or previous match', 'Enter', 'Shift Enter'],
    ['Why is this line here?', `${MODIFIER_KEY} I`],
    ['Undo, redo', `${MODIFIER_KEY} Z`, `Shift ${MODIFIER_KEY} Z`],
  ],
  'In the inbox': [
    ['The next or previous card', 'J', 'K'],
    ['The next or previous change', '↓', '↑'],
    ['Back from a change to its card', 'Esc'],
    ['Accept what has been on screen', 'A'],
    ['Accept the rest too, in bulk', 'Shift A'],
    ['Reject, or reject and say why', 'R', 'W'],
    ['Edit, then accept', 'E', `${MODIFIER_KEY} Enter`],
    ['Keep both sides', 'B'],
    ['Share with every agent', 'S'],
    ['Make it a constraint', 'C'],
    ['Open the collapsed changes, or the whole file', 'O', 'F'],
    ['Show what the agent has written since', 'L'],
    ['Undo your last decision', 'U'],
    ['See what you decided', 'D'],
  ],
};

function ShortcutsDialog(): ReactNode {
  return (
    <Dialog title="Keyboard shortcuts">
      {Object.entries(SHORTCUTS).map(([place, shortcuts]) => (
        <section key={place} className="shortcuts">
          <h3 className="label">{place}</h3>
          <ul>
            {shortcuts.map(([description, ...keys]) => (
              <li key={description} className="cluster">
                <span className="grow">{description}</span>
                {keys.map((key) => (
                  <kbd key={key}>{key}</kbd>
                ))}
              </li>
            ))}
          </ul>
        </section>
      ))}
    </Dialog>
  );
}

export const openShortcutsDialog = (): void => openDialog(() => <ShortcutsDialog />);

import './palette.css';
import { Command } from 'cmdk';
import { Radar, Search } from 'lucide-react';
import { useLayoutEffect, useState, type ReactNode } from 'react';
import { toastError } from '../../state/app.ts';
import { useBoot } from '../../state/boot.ts';
import { closeDialog, openDialog } from '../../state/dialog.ts';
import type { LoadedProject } from '../../state/project.ts';
import { navigate } from '../../state/route.ts';
import { useSearch } from '../../state/search.ts';
import { useModal } from '../../ui/Dialog.tsx';
import { getPaletteGroups, type PaletteEntry, type PaletteGroup } from './entries.ts';
import { rankGroups, withSafeFirst } from './ranking.ts';

/** Entries that search for the typed text, or trace it. */
function getTextSearchGroup({ kind }: LoadedProject, words: string): PaletteGroup {
  function search(): void {
    useSearch.setState({ words, isBriefing: false });
    navigate({ screen: 'search' });
  }
  function trace(): void {
    useBoot.setState({ phrase: words });
    navigate({ screen: 'boot', path: undefined });
  }
  return [
    'In the text',
    [
      ...(kind === 'fleet' ? [{ icon: Search, label: `Search all memory for “${words}”`, run: search }] : []),
      { icon: Radar, label: `Trace “${words}”`, run: trace },
    ],
  ];
}

function Palette({ project }: { project: LoadedProject | undefined }): ReactNode {
  const dialog = useModal();
  // By default the dialog would focus the list's container, which comes first.
  useLayoutEffect(() => dialog.current?.querySelector('input')?.focus(), [dialog]);
  const [typed, setTyped] = useState('');
  // Calculated once, so that a pull cannot reorder the list while the user is choosing.
  const [all] = useState(() => getPaletteGroups(project));
  const groups = withSafeFirst([
    ...rankGroups(all, typed),
    ...(project && typed.trim() ? [getTextSearchGroup(project, typed.trim())] : []),
  ]);

  function choose({ run }: PaletteEntry): void {
    // Close first, so that the focus is restored before the action moves it.
    dialog.current?.close();
    closeDialog();
    Promise.resolve(run()).catch(toastError);
  }

  return (
    <dialog ref={dialog} className="dialog palette" aria-label="Commands" closedby="any" onCancel={closeDialog}>
      <Command label="Go to or do" shouldFilter={false} loop vimBindings={false}>
        <div className="cluster">
          <Search className="muted" />
          <Command.Input
            value={typed}
            onValueChange={setTyped}
            maxLength={100}
            placeholder="An action, an agent or a file"
          />
          <kbd className="muted">Esc</kbd>
        </div>
        <Command.List tabIndex={0} hidden={groups.length === 0}>
          {groups.map(([title, entries]) => (
            <Command.Group key={title} heading={<span className="label">{title}</span>}>
              {entries.map((entry, at) => {
                const id = `${title} ${at} ${entry.label} ${entry.detail}`;
                return (
                  <Command.Item key={id} value={id} className="row" onSelect={() => choose(entry)}>
                    <entry.icon className="muted" />
                    <span className="grow wrapped">
                      {entry.label} {entry.detail && <span className="muted">{entry.detail}</span>}
                    </span>
                    {entry.keys && <kbd>{entry.keys}</kbd>}
                  </Command.Item>
                );
              })}
            </Command.Group>
          ))}
        </Command.List>
        {groups.length === 0 && <p className="muted">No matches.</p>}
      </Command>
    </dialog>
  );
}

export const openPalette = (): void => openDialog((project) => <Palette project={project} />);

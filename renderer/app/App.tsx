import './app.css';
import type { ReactNode } from 'react';
import { openNewFleetDialog } from '../dialogs/NewFleetDialog.tsx';
import { openSettingsDialog } from '../dialogs/SettingsDialog.tsx';
import { BootScreen } from '../features/boot/BootScreen.tsx';
import { ConstraintsScreen } from '../features/constraints/ConstraintsScreen.tsx';
import { FilesScreen } from '../features/files/FilesScreen.tsx';
import { FleetScreen } from '../features/fleet/FleetScreen.tsx';
import { HistoryScreen } from '../features/history/HistoryScreen.tsx';
import { InboxScreen } from '../features/inbox/InboxScreen.tsx';
import { openPalette } from '../features/palette/Palette.tsx';
import { openShortcutsDialog } from '../features/palette/ShortcutsDialog.tsx';
import { FolderPicker } from '../features/project/FolderPicker.tsx';
import { Welcome } from '../features/project/Welcome.tsx';
import { SearchScreen } from '../features/search/SearchScreen.tsx';
import { TasksScreen } from '../features/tasks/TasksScreen.tsx';
import { useApp } from '../state/app.ts';
import { useDialog } from '../state/dialog.ts';
import { hasOpenDialog, useMenuAction } from '../state/menu-actions.ts';
import { openFolder, openSample } from '../state/open-project.ts';
import { useProject, type LoadedProject } from '../state/project.ts';
import { openProject, useRoute, type Screen } from '../state/route.ts';
import { Button, LinkButton } from '../ui/Button.tsx';
import { EmptyState } from '../ui/EmptyState.tsx';
import { Note, ProblemNote } from '../ui/Note.tsx';
import { ErrorBoundary } from './ErrorBoundary.tsx';
import { Sidebar } from './Sidebar.tsx';
import { Toasts } from './Toasts.tsx';

function renderScreen(project: LoadedProject, screen: Screen): ReactNode {
  if (screen === 'boot') return <BootScreen project={project} />;
  if (screen === 'history') return <HistoryScreen project={project} />;
  if (project.kind === 'folder') return <FilesScreen project={project} />;
  if (screen === 'fleet') return <FleetScreen fleet={project} />;
  if (screen === 'search') return <SearchScreen fleet={project} />;
  if (screen === 'inbox') return <InboxScreen fleet={project} />;
  if (screen === 'constraints') return <ConstraintsScreen fleet={project} />;
  if (screen === 'tasks') return <TasksScreen fleet={project} />;
  return <FilesScreen project={project} />;
}

function Content(): ReactNode {
  const { root, screen } = useRoute();
  const ready = useApp((state) => state.ready);
  const { project, problem } = useProject();
  const hasSettingsError = problem?.settingsLine !== undefined;

  if (project) {
    return (
      <div className="app">
        <Sidebar project={project} />
        <main>
          {problem && !hasSettingsError && <ProblemNote problem={problem} banner />}
          {hasSettingsError && (
            <Note tone="red" banner>
              <strong>{problem.message}</strong> You cannot save or deploy until this is fixed.{' '}
              <LinkButton onClick={openSettingsDialog}>Fix it…</LinkButton>
            </Note>
          )}
          <ErrorBoundary key={`${project.root} ${screen}`}>{renderScreen(project, screen)}</ErrorBoundary>
        </main>
      </div>
    );
  }
  if (problem) {
    return (
      <EmptyState title={ready ? 'This folder cannot be opened' : 'This page cannot reach Steward'}>
        <ProblemNote problem={problem} />
        {ready && (
          <>
            <p className="muted wrapped">{root} will open automatically once this is fixed.</p>
            <div className="cluster">
              <Button onClick={() => openProject(undefined)}>Back to the welcome screen</Button>
              {hasSettingsError && (
                <Button look="primary" onClick={openSettingsDialog}>
                  Fix it…
                </Button>
              )}
            </div>
          </>
        )}
      </EmptyState>
    );
  }
  return ready && !root ? <Welcome /> : <EmptyState title="Opening…" busy />;
}

function CurrentDialog(): ReactNode {
  const render = useDialog((state) => state.render);
  const project = useProject((state) => state.project);
  return render?.(project);
}

export function App(): ReactNode {
  useMenuAction('open-folder', openFolder);
  useMenuAction('new-fleet', openNewFleetDialog);
  useMenuAction('sample', openSample);
  // These must not replace an open dialog, which may contain typed text.
  useMenuAction('palette', () => hasOpenDialog() || openPalette());
  useMenuAction('shortcuts', () => hasOpenDialog() || openShortcutsDialog());
  return (
    <>
      <Content />
      <CurrentDialog />
      <FolderPicker />
      <Toasts />
    </>
  );
}

import './project.css';
import { FlaskConical, Folder, FolderOpen, LayoutGrid, LoaderCircle, Plus, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCommand } from '../../api/hooks.ts';
import { openCloneDialog } from '../../dialogs/CloneDialog.tsx';
import { openNewFleetDialog } from '../../dialogs/NewFleetDialog.tsx';
import { useApp } from '../../state/app.ts';
import { openFolder, openSample, useOpening } from '../../state/open-project.ts';
import { openProject } from '../../state/route.ts';
import { LinkButton, RowButton } from '../../ui/Button.tsx';
import icon from '../../ui/icon.svg';

interface StartOptionProps {
  readonly icon: LucideIcon;
  readonly title: string;
  readonly busy?: boolean;
  readonly onClick: () => void;
  readonly children: ReactNode;
}

function StartOption({ icon: Icon, title, busy = false, onClick, children }: StartOptionProps): ReactNode {
  return (
    <button type="button" className="way card" onClick={onClick}>
      {busy ? <LoaderCircle className="spinning" /> : <Icon />}
      <strong>{title}</strong>
      <span className="muted">{children}</span>
    </button>
  );
}

interface ProjectListProps {
  readonly title: string;
  readonly places: readonly { root: string; name: string; kind: string }[];
}

function ProjectList({ title, places }: ProjectListProps): ReactNode {
  if (places.length === 0) return null;
  return (
    <section>
      <h2 className="label row">{title}</h2>
      {places.map(({ root, name, kind }) => (
        <RowButton key={root} onClick={() => openProject(root)}>
          {kind === 'fleet' ? <LayoutGrid /> : <Folder />}
          <span className="place-name wrapped">{name}</span>
          <span className="grow muted wrapped">{root}</span>
        </RowButton>
      ))}
    </section>
  );
}

export function Welcome(): ReactNode {
  const recent = useCommand('project.start', {}).result?.recent ?? [];
  const found = useCommand('project.find', {}).result?.found ?? [];
  const makingSample = useOpening((state) => state.makingSample);
  const progress = useApp((state) => state.progress);
  const unopened = found.filter(({ path }) => !recent.some(({ root }) => root === path));

  return (
    <main className="welcome">
      <header>
        <img src={icon} alt="" width={40} height={40} />
        <h1 className="figure">Steward</h1>
        <p className="muted">
          See what reaches your agents’ prompts, fix what is cut, and review the changes that they make.
        </p>
      </header>
      <div className="ways">
        <StartOption icon={FolderOpen} title="Open a folder" onClick={openFolder}>
          An agent’s workspace, or a repository of workspaces. Opening it changes nothing.
        </StartOption>
        <StartOption icon={Plus} title="New fleet" onClick={openNewFleetDialog}>
          One place to keep and deploy the approved files of all your agents.
        </StartOption>
        <StartOption icon={FlaskConical} title="Try the sample" busy={makingSample} onClick={openSample}>
          {makingSample
            ? progress || 'Creating the sample…'
            : 'Four example agents, with cut files and changes to review.'}
        </StartOption>
      </div>
      <p className="muted">
        Is your fleet on another computer? <LinkButton onClick={openCloneDialog}>Open it from its remote…</LinkButton>
      </p>
      <ProjectList title="Recent" places={recent} />
      <ProjectList
        title="Found on this computer"
        places={unopened.map(({ path, ...rest }) => ({ root: path, ...rest }))}
      />
    </main>
  );
}

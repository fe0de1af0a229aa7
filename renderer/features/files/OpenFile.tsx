import { AppWindow } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { problemOf, type Problem } from '../../../shared/base/errors.ts';
import { LIMITS } from '../../../shared/base/limits.ts';
import { lineTexts } from '../../../shared/base/text/lines.ts';
import { asDecoded } from '../../../shared/base/text/raw-bytes.ts';
import { number } from '../../../shared/base/text/wording.ts';
import { call } from '../../api/client.ts';
import { useFiles } from '../../state/files.ts';
import type { Member, Project } from '../../state/project.ts';
import { useReach } from '../../state/reach.ts';
import { Button } from '../../ui/Button.tsx';
import { Empty } from '../../ui/Empty.tsx';
import { Note, ProblemNote } from '../../ui/Note.tsx';
import { scrollsByKeys } from '../../ui/scrolling.ts';
import { Draft } from './draft.ts';
import { DraftEditor } from './DraftEditor.tsx';
import { FileBar } from './FileBar.tsx';
import { FileMenu } from './FileMenu.tsx';
import { ReachPanel } from './ReachPanel.tsx';

interface Props {
  readonly project: Project;
  readonly member: Member | undefined;
  readonly path: string;
}

type Opened =
  { readonly draft: Draft } | { readonly long: string } | { readonly problem: Problem } | { readonly waiting: boolean };

const isTooLong = (text: string): boolean =>
  text.length > LIMITS.editableCharacters || lineTexts(text).length > LIMITS.editableLines;

async function open(root: string, path: string, signal: AbortSignal, onWait: () => void): Promise<Opened> {
  const { text } = await call('files.read', { root, path });
  if (text && isTooLong(text) && !useFiles.getState().unsaved[root]?.includes(path)) return { long: text };
  const last = text === null ? (await call('history.lastText', { root, path })).text : null;
  return { draft: await Draft.open(root, path, signal, onWait, last === null || isTooLong(last) ? undefined : last) };
}

function LongFile({ project, member, path, text }: Props & { text: string }): ReactNode {
  const reach = useReach(project, member, path, text);
  return (
    <div className="pane">
      <FileBar
        project={project}
        member={member}
        path={path}
        status="Read only"
        tools={<FileMenu project={project} path={path} />}
      />
      <Note tone="grey" banner>
        The editor takes files of up to {number(LIMITS.editableCharacters)} characters and{' '}
        {number(LIMITS.editableLines)} lines, so this one is only shown, from its start. It still syncs, and any other
        editor can change it.
      </Note>
      <div className="panes">
        <pre ref={scrollsByKeys} className="page prompt">
          {asDecoded(text.slice(0, LIMITS.editableCharacters))}
        </pre>
        {member && reach && <ReachPanel project={project} member={member} path={path} text={text} reach={reach} />}
      </div>
    </div>
  );
}

export function OpenFile({ project, member, path, active }: Props & { active: boolean }): ReactNode {
  const { root } = project;
  const [opened, setOpened] = useState<Opened>({ waiting: false });
  const [tries, setTries] = useState(0);
  // A draft follows the disk by itself. Whatever else is shown is read again when the disk changes.
  const [readAt, setReadAt] = useState(project.revision);
  if (readAt !== project.revision && ('long' in opened || 'problem' in opened)) setReadAt(project.revision);

  useEffect(() => {
    const leaving = new AbortController();
    const opening = open(root, path, leaving.signal, () => setOpened({ waiting: true })).catch(
      (error: unknown): Opened => ({ problem: problemOf(error) }),
    );
    void opening.then((result) => leaving.signal.aborted || setOpened(result));
    return () => {
      leaving.abort();
      void opening.then((result) => ('draft' in result ? result.draft.close() : undefined));
    };
  }, [root, path, tries, readAt]);

  if ('draft' in opened) return <DraftEditor project={project} member={member} draft={opened.draft} active={active} />;
  if ('long' in opened) return <LongFile project={project} member={member} path={path} text={opened.long} />;
  return (
    <div className="pane">
      <FileBar project={project} member={member} path={path} status="" />
      {'problem' in opened && (
        <Empty title="This file cannot be opened">
          <ProblemNote problem={opened.problem} />
          <Button onClick={() => setTries(tries + 1)}>Try again</Button>
        </Empty>
      )}
      {'waiting' in opened && !opened.waiting && <Empty title="Opening…" busy />}
      {'waiting' in opened && opened.waiting && (
        <Empty icon={AppWindow} title="This file is open in another window">
          <p>It opens here as soon as you leave Files there.</p>
        </Empty>
      )}
    </div>
  );
}

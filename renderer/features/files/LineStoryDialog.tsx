import './line-story.css';
import { BadgeCheck, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { groupBy } from '../../../shared/base/collections.ts';
import { SESSION_LABELS } from '../../../shared/base/sessions.ts';
import { markChangedWords } from '../../../shared/base/text/words.ts';
import { STOP_OUTCOME_LABELS } from '../../../shared/documents/preflight/hook-report.ts';
import {
  describeConstraint,
  describeDecisions,
  describeDeployment,
  describeLineEvent,
  describeLoading,
  describeSession,
  describeWriter,
  LINE_STATE_LABELS,
} from '../../../shared/review/history/story-text.ts';
import type { LineConstraint, LineEvent, LineSession, LineStory } from '../../../shared/review/history/story.ts';
import { useLatestCommand } from '../../api/hooks.ts';
import { StatusBadge } from '../../components/file-status.tsx';
import { getProjectInput } from '../../state/boot.ts';
import type { LoadedProject } from '../../state/project.ts';
import { openInbox } from '../../state/review.ts';
import { navigate, type Route } from '../../state/route.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Button, LinkButton } from '../../ui/Button.tsx';
import { Dialog } from '../../ui/Dialog.tsx';
import { Excerpt, toPlainLine, VisibleText } from '../../ui/Excerpt.tsx';
import { Loading } from '../../ui/Note.tsx';
import { Select } from '../../ui/Select.tsx';
import { formatLocalDateTime, Timestamp } from '../../ui/time.tsx';
import { getCellStatus } from '../../widgets/TraceTable.tsx';

function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <section className="part" aria-label={title}>
      <h3 className="label">{title}</h3>
      <div>{children}</div>
    </section>
  );
}

/** Session kinds with the same result share a row. */
function Sessions({ sessions }: { sessions: readonly LineSession[] }): ReactNode {
  const groups = groupBy(sessions, (cell) => describeSession(cell, formatLocalDateTime));
  return [...groups].map(
    ([explanation, [cell, ...others]]) =>
      cell && (
        <div key={explanation}>
          <p className="cluster">
            <StatusBadge status={getCellStatus(cell)} />
            <strong className="grow">
              {[cell, ...others].map(({ session }) => SESSION_LABELS[session]).join(', ')}
            </strong>
            {cell.receipt === 'confirmed' && (
              <Badge tone="green" icon={BadgeCheck}>
                Confirmed
              </Badge>
            )}
            {cell.receipt === 'differs' && (
              <Badge tone="amber" icon={TriangleAlert}>
                Real prompt differs
              </Badge>
            )}
          </p>
          <p className="muted">{explanation}</p>
        </div>
      ),
  );
}

function Stops({ stops }: Pick<LineConstraint, 'stops'>): ReactNode {
  return stops.map(({ time, outcome, action }, at) => (
    <p key={at} className="cluster">
      <Badge tone={outcome === 'block' ? 'red' : 'amber'}>{STOP_OUTCOME_LABELS[outcome]}</Badge>
      <code className="grow clipped" title={action}>
        <VisibleText text={action} />
      </code>
      <span className="muted">
        <Timestamp time={time} />
      </span>
    </p>
  ));
}

interface EventProps {
  readonly event: LineEvent;
  readonly older: LineEvent | undefined;
  readonly onOpen: (route: Partial<Route>) => void;
}

function HistoryEvent({ event, older, onOpen }: EventProps): ReactNode {
  const { kind, text, by, time, path, version, machine } = event;
  const [, spans] = markChangedWords(older?.text ?? text, text);
  return (
    <div>
      <p className="cluster">
        <span className="grow">
          <strong>{describeLineEvent(event)}</strong> <span className="muted">· {by}</span>
        </span>
        {time && version && (
          <LinkButton title="Show this version" onClick={() => onOpen({ screen: 'history', path, version, machine })}>
            <Timestamp time={time} />
          </LinkButton>
        )}
        {time && !version && (
          <span className="muted">
            <Timestamp time={time} />
          </span>
        )}
      </p>
      {kind !== 'moved' && (
        <p className="wording">
          {spans.map((span, at) => {
            const words = <VisibleText key={at} text={span.text} />;
            return span.marked ? <ins key={at}>{words}</ins> : words;
          })}
        </p>
      )}
    </div>
  );
}

function Story({ story, onLeave }: { story: LineStory; onLeave: () => void }): ReactNode {
  const { agent, state, change, constraint, history, sessions } = story;
  const [deployment, loading] = [describeDeployment(story, formatLocalDateTime), describeLoading(story)];
  function open(route: Partial<Route>): void {
    onLeave();
    navigate(route);
  }
  function review(): void {
    onLeave();
    openInbox(agent);
  }
  return (
    <div className="line-story">
      <Excerpt label="The line" lines={[toPlainLine(story)]} />
      <Part title="Written">
        <p>{describeWriter(story, formatLocalDateTime)}</p>
      </Part>
      <Part title="Review">
        {describeDecisions(story, formatLocalDateTime).map((text, at) => (
          <p key={at}>
            {at === 0 && state !== 'unmanaged' && (
              <>
                <Badge tone="grey">{LINE_STATE_LABELS[state]}</Badge>{' '}
              </>
            )}
            {text}
          </p>
        ))}
        {change && (
          <p>
            <Button onClick={review}>Review it</Button>
          </p>
        )}
      </Part>
      {deployment && (
        <Part title="Deployment">
          <p>{deployment}</p>
        </Part>
      )}
      <Part title="Sessions">
        <Sessions sessions={sessions} />
        {loading && <p className="muted">{loading}</p>}
      </Part>
      {constraint && (
        <Part title="Constraint">
          <p>{describeConstraint(constraint, agent)}</p>
          <Stops stops={constraint.stops} />
        </Part>
      )}
      {history.length > 0 && (
        <Part title="History">
          {history.map((event, at) => (
            <HistoryEvent key={at} event={event} older={history[at + 1]} onOpen={open} />
          ))}
          {story.hasOlderHistory && <p className="muted">It has older wordings, too.</p>}
        </Part>
      )}
    </div>
  );
}

export interface StoryTarget {
  readonly agent: string;
  readonly path: string;
  readonly line: number;
  /** The file's text, if it is not saved. */
  readonly draft: string | undefined;
}

interface Props {
  readonly project: LoadedProject;
  readonly target: StoryTarget;
  /** The agents that get the file. A shared line has a different story for each. */
  readonly agents: readonly string[];
  readonly onChange: (target: StoryTarget) => void;
  readonly onClose: () => void;
}

export function LineStoryDialog({ project: { root, revision }, target, agents, onChange, onClose }: Props): ReactNode {
  const answer = useLatestCommand('history.story', { ...getProjectInput(root), ...target }, revision);
  const agentPicker = (): ReactNode =>
    agents.length > 1 && (
      <Select
        label="For the agent"
        value={target.agent}
        options={agents.map((name) => [name, `For ${name}`] as const)}
        onChange={(agent) => onChange({ ...target, agent })}
      />
    );
  return (
    <Dialog wide title="Why is this line here?" aside={agentPicker} onClose={onClose}>
      <Loading title="Reading its history…" {...answer} />
      {answer.result && <Story story={answer.result} onLeave={onClose} />}
    </Dialog>
  );
}

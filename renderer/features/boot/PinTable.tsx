import type { ReactNode } from 'react';
import type { Forecast } from '../../../shared/preview/boot/forecast.ts';
import { isPinBroken, type PinState } from '../../../shared/preview/pins/check.ts';
import { MID_PROMPT_ADVICE } from '../../../shared/preview/trace/cost.ts';
import { formatPin } from '../../../shared/sync/fleet/pin.ts';
import { PinBadge, UnpinButton } from '../../components/file-status.tsx';
import type { FleetProject, ProjectMember } from '../../state/project.ts';
import { openInbox } from '../../state/review.ts';
import { navigate } from '../../state/route.ts';
import { Badge } from '../../ui/Badge.tsx';
import { Button } from '../../ui/Button.tsx';
import { Section } from '../../ui/Section.tsx';

interface Props {
  readonly fleet: FleetProject;
  readonly member: ProjectMember;
  readonly forecast: Forecast;
  readonly pins: readonly PinState[];
  readonly onFit: ((file: string) => void) | undefined;
}

export function PinTable({ fleet, member, forecast, pins, onFit }: Props): ReactNode {
  function row(state: PinState, index: number): ReactNode {
    const { pin, file, reason, isInMiddle } = state;
    const path = file && forecast.sources[file];
    const open = (): void => navigate({ screen: 'files', member: member.name, path, find: pin.text ?? pin.section });
    return (
      <tr key={index}>
        <td className="status">
          <PinBadge state={state} />
        </td>
        <td className="words">
          {path ? (
            <button type="button" onClick={open}>
              {formatPin(pin)}
            </button>
          ) : (
            formatPin(pin)
          )}
          <p className="muted">{reason}</p>
          {isInMiddle && (
            <p className="muted">
              <Badge tone="amber">In the middle of the prompt</Badge> {MID_PROMPT_ADVICE}
            </p>
          )}
        </td>
        <td className="muted">{file ?? pin.file}</td>
        <td className="number">
          <span className="cluster">
            {isPinBroken(state) && file && onFit && <Button onClick={() => onFit(file)}>Make it load…</Button>}
            {state.status === 'changed' && <Button onClick={() => openInbox(member.name)}>Review it</Button>}
            <UnpinButton root={fleet.root} agent={member.name} pin={pin} />
          </span>
        </td>
      </tr>
    );
  }

  return (
    <Section className="stack" title="Pins">
      {pins.length === 0 ? (
        <p className="muted">
          No pins yet. Pin a line in the editor or from a trace, and Steward refuses any deployment that would cut it.
        </p>
      ) : (
        <table className="table pins">
          <tbody>{pins.map(row)}</tbody>
        </table>
      )}
    </Section>
  );
}

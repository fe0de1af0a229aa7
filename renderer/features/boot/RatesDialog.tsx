import type { ReactNode } from 'react';
import { formatEstimate, formatPrice } from '../../../shared/base/text/format.ts';
import { estimateBootCost } from '../../../shared/preview/trace/cost.ts';
import type { Boot } from '../../../shared/runtimes/common/boot/boot.ts';
import type { CostRates } from '../../../shared/sync/fleet/config.ts';
import { callCommand } from '../../api/client.ts';
import { useBoot } from '../../state/boot.ts';
import { getSyncState, refreshProject, type LoadedProject, type ProjectMember } from '../../state/project.ts';
import { Dialog } from '../../ui/Dialog.tsx';
import { NumberField, useForm } from '../../ui/Field.tsx';

export function useRates(member: ProjectMember): CostRates {
  const local = useBoot((state) => state.rates);
  return getSyncState(member)?.config.cost ?? local;
}

interface Props {
  readonly project: LoadedProject;
  readonly member: ProjectMember;
  readonly boot: Boot;
  readonly onClose: () => void;
}

export function RatesDialog({ project, member, boot, onClose }: Props): ReactNode {
  const [rates, bind] = useForm(useRates(member));
  const { tokens, perStart, perDay } = estimateBootCost(boot, rates);

  async function save(): Promise<void> {
    if (project.kind === 'folder') useBoot.setState({ rates });
    else await callCommand('fleet.setRates', { root: project.root, agent: member.name, ...rates }).then(refreshProject);
    onClose();
  }

  return (
    <Dialog title={`What ${member.name}’s boot costs`} onClose={onClose} submit={{ label: 'Save', work: save }}>
      <NumberField
        label="Price of a million input tokens, in your currency"
        placeholder="such as 3"
        {...bind('price')}
      />
      <NumberField label="Session starts per day" placeholder="such as 48" {...bind('startsPerDay')} />
      <p>
        <strong>
          {formatEstimate(tokens)} tokens{perStart !== null && `: ${formatPrice(perStart)} per start`}
          {perDay !== null && `, ${formatPrice(perDay)} per day, ${formatPrice(perDay * 30)} in 30 days`}
        </strong>
      </p>
      <p className="muted">
        This is an estimate, because models count tokens differently. It leaves out the runtime’s own instructions, the
        later turns of a session, and any discount for caching.
      </p>
    </Dialog>
  );
}

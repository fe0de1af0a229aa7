import { pluralize } from '../../../shared/base/text/format.ts';
import type { CliCommand } from '../../common/command.ts';
import { toAbsolutePath } from '../../common/options.ts';

export function addDoctorCommand(program: CliCommand): void {
  program
    .fleetCommand('doctor')
    .description('Check a fleet or a workspace for problems. It says how to fix each one.')
    .option('--workspace <dir>', 'a workspace on this machine (default: here, if not a fleet)', toAbsolutePath)
    .option('--repair', 'first rebuild the fleet’s damaged records; without this, nothing is changed')
    .example('steward doctor --workspace ~/.openclaw/workspace')
    .handle(async (run, { workspace, repair }: { workspace?: string; repair?: boolean }) => {
      const { repaired } = repair ? await run.call('doctor.repair', { root: run.root }) : { repaired: [] };
      const kind = workspace !== undefined ? 'workspace' : run.hasFleetOption ? 'fleet' : undefined;
      const result = await run.call('doctor.examine', { folder: workspace ?? run.root, kind });
      const lines = result.findings.flatMap(({ verdict, check, agent, message, next }) => [
        `${verdict.padEnd(8)}${agent ? `${agent}: ` : ''}${check}. ${message}`,
        ...(next ? [`        ${next}`] : []),
      ]);
      const faults = result.findings.filter(({ verdict }) => verdict === 'fault');
      const message = `${pluralize(faults.length, 'problem')} found. ${faults[0]?.message}`;
      return {
        json: { ...result, ...(repair && { repaired }) },
        lines: [repair && [`${pluralize(repaired.length, 'record')} repaired.`, ''], lines],
        problems: faults[0] ? [{ kind: 'refused', message, next: faults[0].next ?? '' }] : [],
      };
    });
}

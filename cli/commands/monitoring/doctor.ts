import type { DoctorFinding } from '../../../core/api/doctor/finding.ts';
import { groupBy } from '../../../shared/base/collections.ts';
import { pluralize } from '../../../shared/base/text/format.ts';
import type { CliCommand } from '../../common/command.ts';
import { FALSE_ALARM_HINT, formatWithAdviceOnce } from '../../common/format.ts';
import { toAbsolutePath } from '../../common/options.ts';
import { indent, type Lines } from '../../common/output.ts';

const formatLabel = ({ verdict, agent, check }: DoctorFinding): string =>
  `${verdict.padEnd(8)}${agent ? `${agent}: ` : ''}${check}`;

/** Prints each piece of advice once. A problem of the whole fleet is not repeated for its agents. */
function formatFindings(all: readonly DoctorFinding[]): Lines {
  const findings = all.filter((each) => !each.agent || !all.some((it) => !it.agent && it.message === each.message));
  const groups = groupBy(findings, (each) => (each.action?.kind === 'false-alarm' ? 'secrets' : (each.next ?? each)));
  return [...groups].map(([key, group]) =>
    key === 'secrets' && group.length > 1
      ? formatWithAdviceOnce(group.map((each) => `${formatLabel(each)}: ${each.message} ${FALSE_ALARM_HINT}`))
      : [group.map((each) => `${formatLabel(each)}. ${each.message}`), indent(group[0]?.next, '        ')],
  );
}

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
      const faults = result.findings.filter(({ verdict }) => verdict === 'fault');
      const count = new Set(faults.map(({ message }) => message)).size;
      // Without --json, the causes are already in the list.
      const cause = run.wantsJson ? faults[0] : undefined;
      const message = `${pluralize(count, 'problem')} found. ${cause?.message ?? ''}`.trim();
      const next = cause?.next ?? 'See the lines that start with "fault".';
      return {
        json: { ...result, ...(repair && { repaired }) },
        lines: [repair && [`${pluralize(repaired.length, 'record')} repaired.`, ''], formatFindings(result.findings)],
        problems: faults[0] ? [{ kind: 'refused', message, next }] : [],
      };
    });
}

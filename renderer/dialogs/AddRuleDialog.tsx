import { useState, type ReactNode } from 'react';
import { RULE_LIMITS } from '../../shared/review/rules/labels.ts';
import { describeHeading } from '../../shared/sync/fleet/standing-rule.ts';
import { callCommand } from '../api/client.ts';
import { useCommand } from '../api/hooks.ts';
import { refreshProject, type FleetProject } from '../state/project.ts';
import { Dialog } from '../ui/Dialog.tsx';
import { Loading } from '../ui/Note.tsx';
import { SelectField, toNameOptions } from '../ui/Select.tsx';

export function AddRuleDialog({
  fleet: { root, revision, members },
  onClose,
}: {
  fleet: FleetProject;
  onClose: () => void;
}): ReactNode {
  const [agent, setAgent] = useState(members[0]?.name ?? '');
  const [chosenFile, setFile] = useState('');
  const [chosenId, setId] = useState('');
  const { result, problem } = useCommand('rules.possible', { root, agent }, revision);
  const files = [...new Set(result?.rules.map(({ file }) => file))];
  const inFile =
    result?.rules.filter(({ file }) => file === (files.includes(chosenFile) ? chosenFile : files[0])) ?? [];
  const rule = inFile.find(({ id }) => id === chosenId) ?? inFile[0];

  async function add(): Promise<void> {
    if (rule) await callCommand('rules.add', { root, rule });
    await refreshProject();
    onClose();
  }

  return (
    <Dialog
      title="Add a standing rule"
      onClose={onClose}
      submit={{ label: 'Add the rule', disabled: !rule, work: add }}
    >
      <SelectField label="Agent" value={agent} options={toNameOptions(members)} onChange={setAgent} />
      <Loading title="Reading its files…" result={result} problem={problem} />
      {result && !rule && (
        <p>No other section of {agent}’s reviewed files has a number or a date that a rule could update.</p>
      )}
      {rule && (
        <>
          <SelectField label="File" value={rule.file} options={files.map((file) => [file, file])} onChange={setFile} />
          <SelectField
            label="Under"
            value={rule.id}
            options={inFile.map(({ id, heading }) => [id, describeHeading(heading)])}
            onChange={setId}
          />
        </>
      )}
      <p className="muted">The rule accepts number and date updates directly under this heading. {RULE_LIMITS}</p>
    </Dialog>
  );
}

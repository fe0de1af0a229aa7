import { Trash } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import {
  KIND_WORDS,
  KINDS,
  NONCE,
  QUESTION,
  RANK_WORDS,
  RANKS,
  USUAL,
  type Kind,
} from '../../shared/documents/evals/eval.ts';
import { useAction } from '../api/hooks.ts';
import { closeDialog, openFleetDialog } from '../state/dialog.ts';
import { callWithUndo, type Fleet } from '../state/project.ts';
import { AgentChoice } from '../ui/AgentChoice.tsx';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { LinesField, TextField, type TextFieldProps } from '../ui/Field.tsx';
import { ProblemNote } from '../ui/Note.tsx';
import { SelectField } from '../ui/Select.tsx';
import { evalFormOf, evalOf, shows, USUAL_RANKS } from './eval-form.ts';

const RUN_WORDS: Record<Kind, [label: string, placeholder: string, hint: string]> = {
  question: [
    'The command that asks the agent',
    `openclaw agent --agent main --message ${QUESTION}`,
    `The question goes where ${QUESTION} stands, or else last.`,
  ],
  'round-trip': [
    'The command that sends a message',
    `send-to-chat "Reply with ${NONCE}"`,
    `${NONCE} is a new word at each run.`,
  ],
  command: ['The command', 'curl -fsS http://127.0.0.1:18789/health', 'It must exit 0.'],
  output: ['Or the command that prints the output', 'make-report --json', 'Give either this or a file.'],
};

interface Props {
  readonly fleet: Fleet;
  /** The eval to edit. Without it, the dialog adds one. */
  readonly name?: string;
  /** The agent that a new eval is for. */
  readonly agent?: string;
}

function EvalDialog({ fleet: { root, evals, members }, name, agent }: Props): ReactNode {
  const [form, setForm] = useState(() =>
    evalFormOf(
      evals.find((it) => it.name === name),
      agent,
    ),
  );
  const removal = useAction();
  const { kind, rank, agents } = form;
  const bound = (field: Parameters<typeof shows>[1]): Pick<TextFieldProps, 'value' | 'onChange'> => ({
    value: form[field],
    onChange: (value) => setForm({ ...form, [field]: value }),
  });
  const [runLabel, runExample, runHint] = RUN_WORDS[kind];

  async function save(): Promise<void> {
    await callWithUndo('evals.set', { root, eval: evalOf(form), replaces: name }, () => {
      closeDialog();
      return 'The eval runs from the next deployment.';
    });
  }
  async function remove(): Promise<void> {
    await callWithUndo('evals.remove', { root, name: name ?? '' }, () => {
      closeDialog();
      return 'The eval stops with the next deployment.';
    });
  }
  return (
    <Dialog
      title={name ? 'Edit the eval' : 'Add an eval'}
      onClose={closeDialog}
      submit={{ label: 'Save', work: save }}
      aside={(busy) =>
        name && (
          <Button icon={Trash} busy={removal.busy} disabled={busy} onClick={() => removal.run(remove)}>
            Remove
          </Button>
        )
      }
    >
      {removal.problem && <ProblemNote problem={removal.problem} />}
      <TextField label="Name" placeholder="Knows the payroll day" {...bound('name')} />
      <div className="field-pairs">
        <SelectField
          label="Kind"
          value={kind}
          options={KINDS.map((each) => [each, KIND_WORDS[each]])}
          onChange={(each) => setForm({ ...form, kind: each, rank: name ? rank : USUAL_RANKS[each] })}
        />
        <SelectField
          label="Rank"
          value={rank}
          options={RANKS.map((each) => [each, RANK_WORDS[each].label])}
          onChange={(each) => setForm({ ...form, rank: each })}
        />
      </div>
      {shows(form, 'question') && (
        <TextField
          label="The question"
          optional={kind !== 'question'}
          placeholder="When is payroll?"
          {...bound('question')}
        />
      )}
      {shows(form, 'file') && (
        <TextField label="The file to check" optional placeholder="reports/today.json" {...bound('file')} />
      )}
      <TextField
        label={runLabel}
        optional={kind === 'output'}
        placeholder={runExample}
        hint={`${runHint} It runs in the workspace, on the agent’s machine, with no shell.`}
        {...bound('run')}
      />
      {shows(form, 'receive') && (
        <TextField
          label="The command that reads what arrived"
          optional
          placeholder="read-from-chat --last 5"
          hint="It is run until it prints that word. Without it, the first command must print the reply."
          {...bound('receive')}
        />
      )}
      <div className="field-pairs">
        {shows(form, 'expect') && (
          <LinesField
            label="It must say"
            optional={kind !== 'question'}
            hint="One text on each line."
            {...bound('expect')}
          />
        )}
        {shows(form, 'forbid') && <LinesField label="It must not say" optional {...bound('forbid')} />}
      </div>
      {shows(form, 'schema') && (
        <LinesField
          label="A JSON schema"
          isCode
          optional
          placeholder={'{ "type": "object", "required": ["total"] }'}
          {...bound('schema')}
        />
      )}
      {shows(form, 'validate') && (
        <TextField
          label="A validator"
          optional
          hint="It gets the output on stdin, and must exit 0."
          {...bound('validate')}
        />
      )}
      <div className="field-pairs">
        <TextField label="Run it every" optional placeholder={USUAL.every} {...bound('every')} />
        <TextField label="Time limit" optional placeholder={USUAL.timeout} {...bound('timeout')} />
      </div>
      <AgentChoice
        agents={members.map((member) => member.name)}
        chosen={agents}
        onChange={(chosen) => setForm({ ...form, agents: chosen })}
      />
    </Dialog>
  );
}

export const openEvalDialog = (props: Omit<Props, 'fleet'> = {}): void =>
  openFleetDialog((fleet) => <EvalDialog fleet={fleet} {...props} />);

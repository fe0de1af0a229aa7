import { Trash } from 'lucide-react';
import type { ReactNode } from 'react';
import {
  DEFAULT_EVAL_TIMING,
  EVAL_KIND_LABELS,
  EVAL_KINDS,
  EVAL_RANK_LABELS,
  EVAL_RANKS,
  NONCE,
  QUESTION,
  type EvalKind,
} from '../../shared/documents/evals/eval.ts';
import { useAsyncAction } from '../api/hooks.ts';
import { openFleetDialog, submitWithUndo } from '../state/dialog.ts';
import type { FleetProject } from '../state/project.ts';
import { AgentPicker } from '../ui/AgentPicker.tsx';
import { Button } from '../ui/Button.tsx';
import { Dialog } from '../ui/Dialog.tsx';
import { TextAreaField, TextField, useForm } from '../ui/Field.tsx';
import { ProblemNote } from '../ui/Note.tsx';
import { SelectField } from '../ui/Select.tsx';
import { DEFAULT_RANK_BY_KIND, isFieldShown, parseEvalForm, toEvalForm } from './eval-form.ts';

const COMMAND_FIELD_LABELS: Record<EvalKind, [label: string, placeholder: string, hint: string]> = {
  question: [
    'The command that asks the agent',
    `openclaw agent --agent main --message ${QUESTION}`,
    `The question replaces ${QUESTION}, or else is added as the last argument.`,
  ],
  'round-trip': [
    'The command that sends a message',
    `send-to-chat "Reply with ${NONCE}"`,
    `${NONCE} is replaced by a new code word in each run.`,
  ],
  command: ['The command', 'curl -fsS http://127.0.0.1:18789/health', 'It must exit 0.'],
  output: ['Or the command that prints the output', 'make-report --json', 'Give either a command or a file.'],
};

interface Props {
  readonly fleet: FleetProject;
  /** The eval to edit. Without it, the dialog adds one. */
  readonly name?: string;
  /** The agent that a new eval is for. */
  readonly agent?: string;
}

function EvalDialog({ fleet: { root, evals, members }, name, agent }: Props): ReactNode {
  const saved = evals.find((each) => each.name === name);
  const [form, bind, setForm] = useForm(toEvalForm(saved, agent));
  const removal = useAsyncAction();
  const { kind, rank } = form;
  const [runLabel, runExample, runHint] = COMMAND_FIELD_LABELS[kind];

  const save = async (): Promise<void> =>
    submitWithUndo(
      'evals.set',
      { root, eval: parseEvalForm(form), replaces: name },
      'The eval starts running after the next deployment.',
    );
  const remove = (): Promise<void> =>
    submitWithUndo('evals.remove', { root, name: name ?? '' }, 'The eval stops running after the next deployment.');
  return (
    <Dialog
      title={name ? 'Edit the eval' : 'Add an eval'}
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
      <TextField label="Name" placeholder="Knows the payroll day" {...bind('name')} />
      <div className="field-pairs">
        <SelectField
          label="Kind"
          value={kind}
          options={EVAL_KINDS.map((each) => [each, EVAL_KIND_LABELS[each]])}
          onChange={(each) => setForm({ ...form, kind: each, rank: name ? rank : DEFAULT_RANK_BY_KIND[each] })}
        />
        <SelectField
          label="Rank"
          options={EVAL_RANKS.map((each) => [each, EVAL_RANK_LABELS[each].label])}
          {...bind('rank')}
        />
      </div>
      {isFieldShown(form, 'question') && (
        <TextField
          label="The question"
          optional={kind !== 'question'}
          placeholder="When is payroll?"
          {...bind('question')}
        />
      )}
      {isFieldShown(form, 'file') && (
        <TextField label="The file to check" optional placeholder="reports/today.json" {...bind('file')} />
      )}
      <TextField
        label={runLabel}
        optional={kind === 'output'}
        placeholder={runExample}
        hint={`${runHint} It runs in the workspace, on the agent’s machine, with no shell.`}
        {...bind('run')}
      />
      {isFieldShown(form, 'receive') && (
        <TextField
          label="The command that reads the reply"
          optional
          placeholder="read-from-chat --last 5"
          hint="It is repeated until it prints the code word. Without it, the first command must print the reply."
          {...bind('receive')}
        />
      )}
      <div className="field-pairs">
        {isFieldShown(form, 'expect') && (
          <TextAreaField
            label="Output must contain"
            optional={kind !== 'question'}
            hint="One phrase per line."
            {...bind('expect')}
          />
        )}
        {isFieldShown(form, 'forbid') && <TextAreaField label="Output must not contain" optional {...bind('forbid')} />}
      </div>
      {isFieldShown(form, 'schema') && (
        <TextAreaField
          label="A JSON schema"
          isCode
          optional
          placeholder={'{ "type": "object", "required": ["total"] }'}
          {...bind('schema')}
        />
      )}
      {isFieldShown(form, 'validate') && (
        <TextField
          label="A validator"
          optional
          hint="It gets the output on stdin, and must exit 0."
          {...bind('validate')}
        />
      )}
      <div className="field-pairs">
        <TextField label="Run it every" optional placeholder={DEFAULT_EVAL_TIMING.every} {...bind('every')} />
        <TextField label="Time limit" optional placeholder={DEFAULT_EVAL_TIMING.timeout} {...bind('timeout')} />
      </div>
      <AgentPicker agents={members.map((member) => member.name)} {...bind('agents')} />
    </Dialog>
  );
}

export const openEvalDialog = (props: Omit<Props, 'fleet'> = {}): void =>
  openFleetDialog((fleet) => <EvalDialog fleet={fleet} {...props} />);

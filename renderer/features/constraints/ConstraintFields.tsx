import type { ReactNode } from 'react';
import {
  hasMatchers,
  SEVERITIES,
  type ConstraintDraft,
  type Matcher,
  type Severity,
} from '../../../shared/documents/constraints/constraint.ts';
import { findPatternProblem } from '../../../shared/documents/preflight/match-pattern.ts';
import { VERDICT_STYLES } from '../../components/SeverityBadge.tsx';
import type { ConstraintForm } from '../../state/constraint-form.ts';
import { AgentPicker } from '../../ui/AgentPicker.tsx';
import { Button } from '../../ui/Button.tsx';
import { TextAreaField, TextField, type TextFieldProps } from '../../ui/Field.tsx';

const SEVERITY_HINTS: Record<Severity, string> = {
  block: 'The action is stopped, and the agent is told why.',
  ask: 'The action waits until a person approves it.',
  warn: 'The action goes ahead, and the agent is told the reason.',
};

const MATCHER_FIELDS: readonly (readonly [matcher: Matcher, label: string, example: string, hint: string])[] = [
  ['command', 'Command', 'dropdb, git push --force', 'A program, then the arguments that must follow it, in order'],
  ['mentions', 'Mentions', 'orders-live*', 'A word anywhere in the action. * matches any characters'],
  ['path', 'Path', '/srv/uploads/**, .env', 'A file that the action names. ** matches any folders'],
  ['tool', 'Tool', 'write, send_email', 'A tool’s name, or shell, read or write'],
];

interface Props {
  readonly form: ConstraintForm;
  readonly draft: ConstraintDraft;
  readonly agents: readonly string[];
  readonly onChange: (changes: Partial<ConstraintForm>) => void;
}

export function ConstraintFields({ form, draft, agents, onChange }: Props): ReactNode {
  const severity = form.severity ?? (hasMatchers(draft) ? 'block' : undefined);
  const [fault] = draft.pattern.flatMap((pattern) => findPatternProblem(pattern) ?? []);
  const bind = (field: Matcher | 'title' | 'reason'): Pick<TextFieldProps, 'value' | 'onChange'> => ({
    value: form[field],
    onChange: (value) => onChange({ [field]: value }),
  });
  return (
    <div className="stack rule-fields">
      <TextField label="Rule" placeholder="In a few plain words" {...bind('title')} />
      <TextAreaField
        label="Reason"
        optional
        placeholder="Why, and what to do instead. The agent reads this at boot, and when it is stopped."
        {...bind('reason')}
      />
      <div className="field" role="group" aria-label="Severity">
        <span>Severity</span>
        <div className="cluster toggles">
          {SEVERITIES.toReversed().map((each) => (
            <Button
              key={each}
              icon={VERDICT_STYLES[each].icon}
              aria-pressed={each === severity}
              onClick={() => onChange({ severity: each })}
            >
              {VERDICT_STYLES[each].label}
            </Button>
          ))}
        </div>
        {severity && hasMatchers(draft) && <p>{SEVERITY_HINTS[severity]}</p>}
      </div>
      <AgentPicker
        agents={agents}
        value={form.agents}
        onChange={(chosen) => onChange({ agents: chosen.map((name) => name.toLowerCase()) })}
      />

      <section className="stack matchers" aria-label="What it catches">
        <div>
          <h2>What it catches</h2>
          <p className="muted">
            A field matches if any of its values does. All fields that you fill in must match. If all are empty, the
            constraint is in the prompt, but not enforced.
          </p>
        </div>
        {MATCHER_FIELDS.map(([matcher, label, example, hint]) => (
          <TextAreaField
            key={matcher}
            isCode
            optional
            label={label}
            hint={hint}
            placeholder={`such as ${example}`}
            {...bind(matcher)}
          />
        ))}
        <TextAreaField
          label="Pattern"
          isCode
          optional
          aria-invalid={fault !== undefined}
          hint={fault ? <span className="red">{fault}</span> : 'Regular expressions (RE2), one per line'}
          placeholder={'such as (?i)drop\\s+table'}
          {...bind('pattern')}
        />
      </section>
    </div>
  );
}

import type { ReactNode } from 'react';
import {
  hasMatchers,
  SEVERITIES,
  strangersIn,
  type Draft,
  type Matcher,
  type Severity,
} from '../../shared/constraints/constraint.ts';
import { patternFault } from '../../shared/preflight/pattern.ts';
import { Button } from '../ui/Button.tsx';
import { Field, TextField } from '../ui/Field.tsx';
import type { Form } from './form.ts';
import { VERDICT_LOOKS } from './SeverityBadge.tsx';

const MEANINGS: Record<Severity, string> = {
  block: 'The action is stopped, and the agent is told why.',
  ask: 'The action waits until a person approves it.',
  warn: 'The action goes ahead, and the agent is told the reason.',
};

const LISTS: readonly (readonly [matcher: Matcher, label: string, example: string, hint: string])[] = [
  ['command', 'Command', 'dropdb, git push --force', 'A program, then words that must follow it in order'],
  ['mentions', 'Mentions', 'orders-live*', 'A word anywhere in the action; * stands for anything'],
  ['path', 'Path', '/srv/uploads/**, .env', 'A file that the action names; ** stands for any folders'],
  ['tool', 'Tool', 'write, send_email', 'A tool’s name, or shell, read or write'],
];

interface Props {
  readonly form: Form;
  readonly draft: Draft;
  readonly agents: readonly string[];
  readonly onChange: (changes: Partial<Form>) => void;
}

function AgentChoice({ form, draft, agents, onChange }: Props): ReactNode {
  const strangers = strangersIn(draft, agents);
  const toggle = (name: string): void =>
    onChange({
      agents: form.agents.includes(name) ? form.agents.filter((each) => each !== name) : [...form.agents, name],
    });
  return (
    <div className="field agent-choice" role="group" aria-label="Agents">
      <span>Agents</span>
      <div className="cluster toggles">
        <Button aria-pressed={form.agents.length === 0} onClick={() => onChange({ agents: [] })}>
          All
        </Button>
        {[...agents, ...strangers].map((name) => (
          <Button
            key={name}
            aria-pressed={form.agents.includes(name.toLowerCase())}
            onClick={() => toggle(name.toLowerCase())}
          >
            {name}
          </Button>
        ))}
      </div>
      {strangers.length > 0 && <p className="red">This fleet has no agent called {strangers.join(' or ')}.</p>}
    </div>
  );
}

export function RuleFields(props: Props): ReactNode {
  const { form, draft, onChange } = props;
  const severity = form.severity ?? (hasMatchers(draft) ? 'block' : undefined);
  const [fault] = draft.pattern.flatMap((pattern) => patternFault(pattern) ?? []);
  return (
    <div className="stack rule-fields">
      <TextField
        label="Rule"
        value={form.title}
        placeholder="In a few plain words"
        onChange={(title) => onChange({ title })}
      />
      <Field label="Reason">
        {(id) => (
          <textarea
            id={id}
            aria-label="Reason"
            className="input tall"
            placeholder="Why, and what to do instead. The agent reads this at boot, and when it is stopped."
            value={form.reason}
            onChange={({ target }) => onChange({ reason: target.value })}
          />
        )}
      </Field>
      <div className="field" role="group" aria-label="Severity">
        <span>Severity</span>
        <div className="cluster toggles">
          {SEVERITIES.toReversed().map((each) => (
            <Button
              key={each}
              icon={VERDICT_LOOKS[each].icon}
              aria-pressed={each === severity}
              onClick={() => onChange({ severity: each })}
            >
              {VERDICT_LOOKS[each].label}
            </Button>
          ))}
        </div>
        {severity && hasMatchers(draft) && <p>{MEANINGS[severity]}</p>}
      </div>
      <AgentChoice {...props} />

      <section className="stack matchers" aria-label="What it catches">
        <div>
          <h2>What it catches</h2>
          <p className="muted">
            Each row that you fill in must match, by any one of its values. With none, the rule is only told.
          </p>
        </div>
        {LISTS.map(([matcher, label, example, hint]) => (
          <TextField
            key={matcher}
            optional
            label={label}
            hint={hint}
            placeholder={`such as ${example}`}
            value={form[matcher]}
            onChange={(text) => onChange({ [matcher]: text })}
          />
        ))}
        <Field label="Pattern" hint={fault ? <span className="red">{fault}</span> : 'RE2, one on each line'}>
          {(id) => (
            <textarea
              id={id}
              className="input"
              aria-label="Pattern"
              rows={1}
              spellCheck={false}
              aria-invalid={fault !== undefined}
              placeholder={'such as (?i)drop\\s+table'}
              value={form.pattern}
              onChange={({ target }) => onChange({ pattern: target.value })}
            />
          )}
        </Field>
      </section>
    </div>
  );
}

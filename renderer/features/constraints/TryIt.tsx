import { Check, Plus, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { formatList } from '../../../shared/base/text/format.ts';
import {
  EMPTY_CONSTRAINT,
  EXAMPLE_FIELDS,
  hasMatchers,
  MATCHERS,
  type BaseConstraint,
  type ConstraintDraft,
  type ExampleField,
} from '../../../shared/documents/constraints/constraint.ts';
import { evaluateAction } from '../../../shared/documents/preflight/evaluate.ts';
import {
  EXAMPLE_KINDS,
  EXAMPLE_LOCATION,
  exampleToAction,
  formatExample,
  parseExample,
  type ActionExample,
  type ActionExampleKind,
} from '../../../shared/documents/preflight/examples.ts';
import { findPatternProblem } from '../../../shared/documents/preflight/match-pattern.ts';
import { findExampleProblem } from '../../../shared/documents/preflight/validate-constraints.ts';
import { getMatchedWords, withTextMatchersOnly } from '../../../shared/documents/preflight/verdict.ts';
import { SeverityBadge } from '../../components/SeverityBadge.tsx';
import { Badge } from '../../ui/Badge.tsx';
import { Button, IconButton } from '../../ui/Button.tsx';
import { Section } from '../../ui/Section.tsx';
import { Select } from '../../ui/Select.tsx';
import { MatchedText } from './MatchedText.tsx';

const KIND_LABELS: Record<ActionExampleKind, { label: string; example: string }> = {
  command: { label: 'Command', example: 'Type a command' },
  path: { label: 'File write', example: 'The path of the file' },
  tool: { label: 'Tool', example: 'send_email {"to": "all@example.com"}' },
  action: { label: 'Description', example: 'What the agent plans to do' },
};

/** Names the matchers that the action does not match, so that the user knows what to change. */
function explainNoMatch(draft: ConstraintDraft, trial: ActionExample): string {
  if (!hasMatchers(draft)) return 'This constraint catches nothing yet: all its fields are empty.';
  const constraint = trial.kind === 'action' ? withTextMatchersOnly(draft) : draft;
  const usedMatchers = MATCHERS.filter((matcher) => constraint[matcher].length > 0);
  if (usedMatchers.length === 0) return 'A description is only checked against Mentions and Pattern.';
  const action = exampleToAction(trial, draft);
  const missed = usedMatchers.filter((matcher) => {
    const singleMatcher = { ...EMPTY_CONSTRAINT, [matcher]: draft[matcher] };
    return evaluateAction([singleMatcher], action, EXAMPLE_LOCATION).verdict === 'allow';
  });
  return missed.length > 0
    ? `Nothing in it matches this constraint’s ${formatList(missed, 'or')}.`
    : 'This command or tool does not act on that path.';
}

function TrialResult({ draft, others, trial }: Omit<Props, 'onChange'> & { trial: ActionExample }): ReactNode {
  const action = exampleToAction(trial, draft);
  const { verdict, matches } = evaluateAction([draft], action, EXAMPLE_LOCATION);
  const [match] = matches;
  const [other] = evaluateAction(others, action, EXAMPLE_LOCATION).matches;
  return (
    <>
      <div className="cluster trial">
        <SeverityBadge verdict={verdict} />
        <MatchedText text={trial.text} words={match?.values.flatMap(({ words }) => words) ?? []} />
      </div>
      <p className="muted">
        {match
          ? `It matches ${formatList(match.values.map(({ matcher, value }) => `the ${matcher === 'mentions' ? 'mention' : matcher} ${value}`))}.`
          : explainNoMatch(draft, trial)}
        {other &&
          ` “${other.constraint.title}” catches it${match ? ' too' : ''}, because of ${formatList(getMatchedWords(other)) || 'its tool'}.`}
      </p>
    </>
  );
}

interface Props {
  readonly draft: ConstraintDraft;
  /** The fleet's other constraints. */
  readonly others: readonly BaseConstraint[];
  readonly onChange: (changes: Partial<Pick<ConstraintDraft, ExampleField>>) => void;
}

export function TryIt({ draft, others, onChange }: Props): ReactNode {
  const [trial, setTrial] = useState<ActionExample>({ kind: 'command', text: '' });
  const arePatternsValid = !draft.pattern.some(findPatternProblem);
  const example = trial.text.trim() && formatExample(trial);
  const without = (kind: ExampleField, unwanted = example): string[] => draft[kind].filter((each) => each !== unwanted);
  const saveAs = (kind: ExampleField): void =>
    onChange({
      catches: without('catches'),
      ignores: without('ignores'),
      [kind]: [...without(kind), example],
    });

  return (
    <Section className="card stack" title="Try it">
      <div className="cluster">
        <Select
          label="Kind of action"
          value={trial.kind}
          options={EXAMPLE_KINDS.map((kind) => [kind, KIND_LABELS[kind].label] as const)}
          onChange={(kind) => setTrial({ ...trial, kind })}
        />
        <input
          className="input code"
          aria-label="The action to try"
          spellCheck={false}
          autoComplete="off"
          placeholder={KIND_LABELS[trial.kind].example}
          value={trial.text}
          onChange={({ target }) => setTrial({ ...trial, text: target.value })}
        />
      </div>
      <output className="stack" hidden={!example}>
        {example &&
          (arePatternsValid ? (
            <TrialResult draft={draft} others={others} trial={trial} />
          ) : (
            <p className="muted">Fix the pattern first.</p>
          ))}
      </output>
      {example && (
        <div className="cluster toggles">
          <span className="muted">Save as an example:</span>
          <Button icon={Plus} disabled={draft.catches.includes(example)} onClick={() => saveAs('catches')}>
            Must catch
          </Button>
          <Button icon={Plus} disabled={draft.ignores.includes(example)} onClick={() => saveAs('ignores')}>
            Must ignore
          </Button>
        </div>
      )}
      {draft.catches.length + draft.ignores.length > 0 && (
        <ul className="examples" aria-label="Examples">
          {EXAMPLE_FIELDS.flatMap((kind) =>
            [...new Set(draft[kind])].map((each) => {
              const fails = !arePatternsValid || findExampleProblem(draft, kind, each) !== undefined;
              const { text } = parseExample(each);
              return (
                <li key={`${kind} ${each}`} className="cluster">
                  <Badge tone={fails ? 'red' : 'green'} icon={fails ? X : Check}>
                    {kind === 'catches' ? (fails ? 'Should catch' : 'Catches') : fails ? 'Should ignore' : 'Ignores'}
                  </Badge>
                  <button
                    type="button"
                    className="grow clipped"
                    title="Try it"
                    onClick={() => setTrial(parseExample(each))}
                  >
                    <code>{text}</code>
                  </button>
                  <IconButton
                    icon={X}
                    label={`Remove the example ${text}`}
                    onClick={() => onChange({ [kind]: without(kind, each) })}
                  />
                </li>
              );
            }),
          )}
        </ul>
      )}
    </Section>
  );
}

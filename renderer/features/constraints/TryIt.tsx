import { Check, Plus, X } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { listed } from '../../../shared/base/text/wording.ts';
import {
  BLANK,
  EXAMPLES,
  hasMatchers,
  MATCHERS,
  type Draft,
  type ExampleKind,
  type Rule,
} from '../../../shared/documents/constraints/constraint.ts';
import { exampleFault } from '../../../shared/documents/preflight/check-constraints.ts';
import {
  actionOfTry,
  EXAMPLE_PLACE,
  exampleOf,
  TRY_KINDS,
  tryOf,
  type Try,
  type TryKind,
} from '../../../shared/documents/preflight/examples.ts';
import { judge } from '../../../shared/documents/preflight/judge.ts';
import { patternFault } from '../../../shared/documents/preflight/pattern.ts';
import { forWords, matchedWords } from '../../../shared/documents/preflight/verdict.ts';
import { SeverityBadge } from '../../components/SeverityBadge.tsx';
import { Badge } from '../../ui/Badge.tsx';
import { Button } from '../../ui/Button.tsx';
import { Select } from '../../ui/Select.tsx';
import { Matched } from './Matched.tsx';

const KINDS: Record<TryKind, { label: string; example: string }> = {
  command: { label: 'Command', example: 'Type a command' },
  path: { label: 'File write', example: 'The path that is written' },
  tool: { label: 'Tool', example: 'send_email {"to": "all@example.com"}' },
  action: { label: 'In words', example: 'What the agent means to do' },
};

/** Which of the rule's rows the try gets past, so that it is plain what to change. */
function whyNot(draft: Draft, tried: Try): string {
  if (!hasMatchers(draft)) return 'This rule has no matcher yet.';
  const rule = tried.kind === 'action' ? forWords(draft) : draft;
  const given = MATCHERS.filter((matcher) => rule[matcher].length > 0);
  if (given.length === 0) return 'Words are matched by mentions and pattern alone.';
  const missed = given.filter(
    (matcher) =>
      judge([{ ...BLANK, [matcher]: draft[matcher] }], actionOfTry(tried, draft), EXAMPLE_PLACE).verdict === 'allow',
  );
  return missed.length > 0
    ? `Nothing in it matches this rule’s ${listed(missed, 'or')}.`
    : 'The path is not one that this command or tool acts on.';
}

function Outcome({ draft, others, tried }: { draft: Draft; others: readonly Rule[]; tried: Try }): ReactNode {
  const action = actionOfTry(tried, draft);
  const {
    verdict,
    matches: [match],
  } = judge([draft], action, EXAMPLE_PLACE);
  const [other] = judge(others, action, EXAMPLE_PLACE).matches;
  return (
    <>
      <div className="cluster trial">
        <SeverityBadge verdict={verdict} />
        <Matched text={tried.text} words={match?.parts.flatMap(({ words }) => words) ?? []} />
      </div>
      <p className="muted">
        {match
          ? `It matches ${listed(match.parts.map(({ matcher, value }) => `the ${matcher === 'mentions' ? 'mention' : matcher} ${value}`))}.`
          : whyNot(draft, tried)}
        {other &&
          ` “${other.rule.title}” catches it${match ? ' too' : ''}, by ${listed(matchedWords(other)) || 'its tool'}.`}
      </p>
    </>
  );
}

interface Props {
  readonly draft: Draft;
  /** The fleet's other rules. */
  readonly others: readonly Rule[];
  readonly onChange: (changes: Partial<Pick<Draft, ExampleKind>>) => void;
}

export function TryIt({ draft, others, onChange }: Props): ReactNode {
  const [tried, setTried] = useState<Try>({ kind: 'command', text: '' });
  const isSound = !draft.pattern.some(patternFault);
  const example = tried.text.trim() && exampleOf(tried);
  const without = (kind: ExampleKind, gone: string): string[] => draft[kind].filter((each) => each !== gone);
  const saveAs = (kind: ExampleKind): void =>
    onChange({
      catches: without('catches', example),
      ignores: without('ignores', example),
      [kind]: [...without(kind, example), example],
    });

  return (
    <section className="card stack" aria-label="Try it">
      <h2>Try it</h2>
      <div className="cluster">
        <Select
          label="Kind of action"
          value={tried.kind}
          options={TRY_KINDS.map((kind) => [kind, KINDS[kind].label] as const)}
          onChange={(kind) => setTried({ ...tried, kind })}
        />
        <input
          className="input code"
          aria-label="The action to try"
          spellCheck={false}
          autoComplete="off"
          placeholder={KINDS[tried.kind].example}
          value={tried.text}
          onChange={({ target }) => setTried({ ...tried, text: target.value })}
        />
      </div>
      <output className="stack" hidden={!example}>
        {example &&
          (isSound ? (
            <Outcome draft={draft} others={others} tried={tried} />
          ) : (
            <p className="muted">Mend the pattern first.</p>
          ))}
      </output>
      {example && (
        <div className="cluster toggles">
          <span className="muted">As an example:</span>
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
          {EXAMPLES.flatMap((kind) =>
            [...new Set(draft[kind])].map((each) => {
              const fails = !isSound || exampleFault(draft, kind, each) !== undefined;
              const { text } = tryOf(each);
              return (
                <li key={`${kind} ${each}`} className="cluster">
                  <Badge tone={fails ? 'red' : 'green'} icon={fails ? X : Check}>
                    {kind === 'catches' ? (fails ? 'Should catch' : 'Catches') : fails ? 'Should ignore' : 'Ignores'}
                  </Badge>
                  <button type="button" className="grow clipped" title="Try it" onClick={() => setTried(tryOf(each))}>
                    <code>{text}</code>
                  </button>
                  <Button
                    look="quiet"
                    icon={X}
                    aria-label={`Remove the example ${text}`}
                    onClick={() => onChange({ [kind]: without(kind, each) })}
                  />
                </li>
              );
            }),
          )}
        </ul>
      )}
    </section>
  );
}

// An eval as the texts of its form.
import { z } from 'zod';
import { messageOf, StewardError } from '../../shared/base/errors.ts';
import { lineTexts } from '../../shared/base/text/lines.ts';
import { argumentsIn } from '../../shared/documents/evals/arguments.ts';
import { commandLine, kindOf, NONCE, type Eval, type Kind, type Rank } from '../../shared/documents/evals/eval.ts';

type Texts = Record<
  'name' | 'run' | 'file' | 'question' | 'receive' | 'expect' | 'forbid' | 'schema' | 'validate' | 'every' | 'timeout',
  string
>;

export interface EvalForm extends Readonly<Texts> {
  readonly kind: Kind;
  readonly rank: Rank;
  /** None stands for all. */
  readonly agents: readonly string[];
}

export const USUAL_RANKS: Record<Kind, Rank> = {
  question: 'task',
  'round-trip': 'channel',
  output: 'process',
  command: 'health',
};

const linesOf = (words: readonly string[] = []): string => words.join('\n');

export const evalFormOf = (it: Eval | undefined, agent: string | undefined): EvalForm => ({
  kind: it ? kindOf(it) : 'question',
  rank: it?.rank ?? 'task',
  agents: it ? (it.agents?.includes('all') ? [] : (it.agents ?? [])) : agent ? [agent] : [],
  name: it?.name ?? '',
  run: commandLine(it?.run),
  file: it?.file ?? '',
  question: it?.question ?? '',
  receive: commandLine(it?.receive),
  expect: linesOf(it?.expect),
  forbid: linesOf(it?.forbid),
  schema: it?.schema ? JSON.stringify(it.schema, null, 2) : '',
  validate: commandLine(it?.validate),
  every: it?.every ?? '',
  timeout: it?.timeout ?? '',
});

function schemaIn(text: string): Record<string, unknown> | undefined {
  try {
    return text.trim() ? z.record(z.string(), z.unknown()).parse(JSON.parse(text)) : undefined;
  } catch (error) {
    throw new StewardError(
      'invalid',
      `The schema is not a JSON object. ${error instanceof SyntaxError ? messageOf(error) : ''}`,
      'Mend it, or leave it empty.',
    );
  }
}

const OF_SOME_KINDS: Partial<Record<keyof Texts, readonly Kind[]>> = {
  file: ['output'],
  question: ['question'],
  receive: ['round-trip'],
  expect: ['question', 'command', 'output'],
  forbid: ['question', 'command', 'output'],
  schema: ['output'],
  validate: ['output'],
};

/** A field of another kind stays while it has a text, so that saving never drops what cannot be seen. */
export const shows = (form: EvalForm, field: keyof Texts): boolean =>
  form[field] !== '' || (OF_SOME_KINDS[field]?.includes(form.kind) ?? true);

export function evalOf(form: EvalForm): Eval {
  const { kind, rank, agents } = form;
  const text = (field: keyof Texts): string | undefined => form[field].trim() || undefined;
  const words = (field: keyof Texts): string[] | undefined => (text(field) ? argumentsIn(form[field]) : undefined);
  const lines = (field: keyof Texts): string[] | undefined =>
    text(field)
      ? lineTexts(form[field])
          .map((line) => line.trim())
          .filter(Boolean)
      : undefined;
  if (kind === 'round-trip' && !form.run.includes(NONCE))
    throw new StewardError('invalid', 'The command sends no test message.', `Put ${NONCE} where its text goes.`);
  return {
    name: form.name,
    rank,
    agents: agents.length > 0 ? [...agents] : undefined,
    run: words('run'),
    file: text('file'),
    question: text('question'),
    receive: words('receive'),
    expect: lines('expect'),
    forbid: lines('forbid'),
    schema: schemaIn(text('schema') ?? ''),
    validate: words('validate'),
    every: text('every'),
    timeout: text('timeout'),
  };
}

// Converts between an eval and the text fields of its form.
import { z } from 'zod';
import { getErrorMessage, StewardError } from '../../shared/base/errors.ts';
import { splitLineTexts } from '../../shared/base/text/lines.ts';
import { parseCommandLine } from '../../shared/documents/evals/arguments.ts';
import {
  formatEvalCommand,
  getEvalKind,
  NONCE,
  type Eval,
  type EvalKind,
  type EvalRank,
} from '../../shared/documents/evals/eval.ts';

type TextFields = Record<
  'name' | 'run' | 'file' | 'question' | 'receive' | 'expect' | 'forbid' | 'schema' | 'validate' | 'every' | 'timeout',
  string
>;

export interface EvalForm extends Readonly<TextFields> {
  readonly kind: EvalKind;
  readonly rank: EvalRank;
  /** Empty means all agents. */
  readonly agents: readonly string[];
}

export const DEFAULT_RANK_BY_KIND: Record<EvalKind, EvalRank> = {
  question: 'task',
  'round-trip': 'channel',
  output: 'process',
  command: 'health',
};

export const toEvalForm = (saved: Eval | undefined, agent: string | undefined): EvalForm => ({
  kind: saved ? getEvalKind(saved) : 'question',
  rank: saved?.rank ?? 'task',
  agents: saved ? (saved.agents?.includes('all') ? [] : (saved.agents ?? [])) : agent ? [agent] : [],
  name: saved?.name ?? '',
  run: formatEvalCommand(saved?.run),
  file: saved?.file ?? '',
  question: saved?.question ?? '',
  receive: formatEvalCommand(saved?.receive),
  expect: saved?.expect?.join('\n') ?? '',
  forbid: saved?.forbid?.join('\n') ?? '',
  schema: saved?.schema ? JSON.stringify(saved.schema, null, 2) : '',
  validate: formatEvalCommand(saved?.validate),
  every: saved?.every ?? '',
  timeout: saved?.timeout ?? '',
});

function parseSchemaField(text: string): Record<string, unknown> | undefined {
  try {
    return text.trim() ? z.record(z.string(), z.unknown()).parse(JSON.parse(text)) : undefined;
  } catch (error) {
    throw new StewardError(
      'invalid',
      `The schema is not a JSON object. ${error instanceof SyntaxError ? getErrorMessage(error) : ''}`,
      'Fix it, or leave it empty.',
    );
  }
}

const KINDS_BY_FIELD: Partial<Record<keyof TextFields, readonly EvalKind[]>> = {
  file: ['output'],
  question: ['question'],
  receive: ['round-trip'],
  expect: ['question', 'command', 'output'],
  forbid: ['question', 'command', 'output'],
  schema: ['output'],
  validate: ['output'],
};

/** A field of another kind is shown while it has text, so that saving never drops or keeps a hidden value. */
export const isFieldShown = (form: EvalForm, field: keyof TextFields): boolean =>
  form[field] !== '' || (KINDS_BY_FIELD[field]?.includes(form.kind) ?? true);

export function parseEvalForm(form: EvalForm): Eval {
  const { kind, rank, agents } = form;
  const text = (field: keyof TextFields): string | undefined => form[field].trim() || undefined;
  const words = (field: keyof TextFields): string[] | undefined =>
    text(field) ? parseCommandLine(form[field]) : undefined;
  const lines = (field: keyof TextFields): string[] | undefined =>
    text(field)
      ? splitLineTexts(form[field])
          .map((line) => line.trim())
          .filter(Boolean)
      : undefined;
  if (kind === 'round-trip' && !form.run.includes(NONCE))
    throw new StewardError('invalid', 'The command sends no test message.', `Put ${NONCE} in the message text.`);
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
    schema: parseSchemaField(text('schema') ?? ''),
    validate: words('validate'),
    every: text('every'),
    timeout: text('timeout'),
  };
}

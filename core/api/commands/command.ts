import type { z } from 'zod';
import type { Context } from '../../platform/context.ts';

export interface ApiCommand<Schema extends z.ZodType = z.ZodType, Result = unknown> {
  /** Input arrives untyped over HTTP, so each command has a schema. */
  readonly input: Schema;
  run(context: Context, input: z.output<Schema>): Result | Promise<Result>;
}

export const command = <Schema extends z.ZodType, Result>(
  input: Schema,
  run: (context: Context, input: z.output<Schema>) => Result | Promise<Result>,
): ApiCommand<Schema, Result> => ({ input, run });

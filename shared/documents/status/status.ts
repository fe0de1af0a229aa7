// What an agent reports about itself. Each part has its own time, since the agent and a cron job may report different parts.
import { z } from 'zod';
import { StewardError } from '../../base/errors.ts';
import { collapseSpaces, formatList, truncate } from '../../base/text/format.ts';
import { getAgeMs, HOUR_MS, parseDuration } from '../../base/text/time.ts';
import { asRecord } from '../../base/unknown-values.ts';

/** An agent can write this file instead of calling a tool or a command. */
export const STATUS_FILE = 'steward-status.json';

const textSchema = z.string().max(2_000);
const numberSchema = z.number().nonnegative().max(1e12);

export const statusReportShape = {
  workingOn: textSchema.describe('What you are working on, in one line'),
  inbox: z
    .object({
      pending: numberSchema.optional(),
      oldest: z
        .union([z.string().max(60), z.number()])
        .nullish()
        .describe('When the oldest message arrived, as an ISO time, or its age, such as 13h'),
    })
    .describe('The messages that are waiting for you'),
  crons: z
    .array(z.object({ name: textSchema, ok: z.boolean() }))
    .max(200)
    .describe('Whether each scheduled job’s last run worked'),
  cost24h: numberSchema.describe('What you cost in the last 24 hours'),
  latencyMs: numberSchema.describe('How long you take to reply, in milliseconds'),
  subagents: z.union([numberSchema, z.array(z.unknown()).max(10_000)]).describe('How many subagents are running'),
  model: textSchema.describe('The model that you run on'),
};
const STATUS_FIELDS = Object.keys(statusReportShape);
const LOOKS_LIKE_STATUS_FIELD = /^(?:working|inbox|pending|oldest|cron|cost|latency|sub_?agent)/i;

const createTimedSchema = <Value extends z.ZodType>(
  value: Value,
): z.ZodOptional<z.ZodObject<{ value: Value; time: z.ZodISODateTime }>> =>
  z.object({ value, time: z.iso.datetime() }).optional();

const partsSchema = z.object({
  workingOn: createTimedSchema(z.string()),
  /** The agent's backlog of messages, not the steward's inbox. `waitedMs` is the oldest one's age when it was reported. */
  inbox: createTimedSchema(z.object({ pending: z.number().optional(), waitedMs: z.number().optional() })),
  crons: createTimedSchema(z.array(z.object({ name: z.string(), ok: z.boolean() }))),
  cost24h: createTimedSchema(z.number()),
  latencyMs: createTimedSchema(z.number()),
  subagents: createTimedSchema(z.number()),
  model: createTimedSchema(z.string()),
});
type StatusParts = z.infer<typeof partsSchema>;
export type StatusValues = { [Name in keyof StatusParts]?: NonNullable<StatusParts[Name]>['value'] | undefined };

export const reportedStatusSchema = z.object({
  parts: partsSchema,
  /** The last values of each day, oldest first. */
  days: z.array(
    z.object({
      day: z.string(),
      cost24h: z.number().optional(),
      latencyMs: z.number().optional(),
      pending: z.number().optional(),
    }),
  ),
  /** Why the last report could not be read. */
  problem: z.string().optional(),
});
export type ReportedStatus = z.infer<typeof reportedStatusSchema>;

export const EMPTY_STATUS: ReportedStatus = { parts: {}, days: [] };

const MAX_HISTORY_DAYS = 30;
const MAX_LINE_LENGTH = 200;

const createReportError = (cause: string): StewardError =>
  new StewardError(
    'invalid',
    `The status report cannot be read: ${cause}.`,
    `Its fields, all optional, are ${formatList(STATUS_FIELDS)}.`,
  );

/** Returns milliseconds since 1970, or NaN if the value is not a time. A small number is probably an age without a unit. */
function parseInstant(oldest: string | number): number {
  if (typeof oldest === 'string') return /^\d{4}-\d\d-\d\d/.test(oldest) ? Date.parse(oldest) : NaN;
  const ms = oldest > 1e11 ? oldest : oldest * 1_000;
  return oldest > 1e9 ? ms : NaN;
}

function parseWaitMs(oldest: string | number, time: Date): number {
  const since = parseInstant(oldest);
  const age = Number.isNaN(since) ? parseDuration(String(oldest)) : Math.max(0, time.getTime() - since);
  if (age === undefined)
    throw createReportError(
      `inbox.oldest is "${oldest}", but must be a time such as 2026-03-23T09:00Z or an age such as 13h`,
    );
  return age;
}

/** Null counts as a missing field. An unknown field is ignored, unless it looks like a misspelled one or all fields are unknown. */
export function parseStatusReport(report: unknown, time: Date): StatusValues {
  const fields = Object.entries(asRecord(report)).filter(([, value]) => value !== null && value !== undefined);
  if (asRecord(report) !== report) throw createReportError('it is not a JSON object');
  const unknownNames = fields.map(([name]) => name).filter((name) => !STATUS_FIELDS.includes(name));
  const wrongName = unknownNames.find(
    (name) => unknownNames.length === fields.length || LOOKS_LIKE_STATUS_FIELD.test(name),
  );
  if (wrongName !== undefined) throw createReportError(`"${truncate(wrongName, 40)}" is not one of its fields`);
  const { data, error } = z.object(statusReportShape).partial().safeParse(Object.fromEntries(fields));
  if (!data) throw createReportError(`${error.issues[0]?.path.join('.')} is wrong (${error.issues[0]?.message})`);

  const { workingOn, inbox, crons, subagents, model } = data;
  const toLine = (text: string): string => truncate(collapseSpaces(text), MAX_LINE_LENGTH);
  return {
    ...data,
    workingOn: workingOn && toLine(workingOn),
    inbox: inbox && {
      pending: inbox.pending,
      waitedMs: inbox.oldest === undefined ? undefined : inbox.oldest ? parseWaitMs(inbox.oldest, time) : 0,
    },
    crons: crons?.map(({ name, ok }) => ({ name: toLine(name), ok })),
    subagents: Array.isArray(subagents) ? subagents.length : subagents,
    model: model && toLine(model),
  };
}

function mergeBacklog(last: StatusValues['inbox'], report: NonNullable<StatusValues['inbox']>): StatusValues['inbox'] {
  const pending = report.pending ?? (last?.pending || undefined);
  return { pending, waitedMs: (pending !== 0 && (report.waitedMs ?? last?.waitedMs)) || undefined };
}

/** An unchanged value keeps its time for an hour. Otherwise a report every minute would cause a commit every minute. */
export function withStatusReport({ parts, days }: ReportedStatus, report: StatusValues, time: Date): ReportedStatus {
  const values = { ...report, inbox: report.inbox && mergeBacklog(parts.inbox?.value, report.inbox) };
  const lastParts: Readonly<Record<string, { value: unknown; time: string } | undefined>> = parts;
  const changedParts = Object.entries(values).flatMap(([name, value]) => {
    const last = lastParts[name];
    const isSame =
      last && JSON.stringify(last.value) === JSON.stringify(value) && Math.abs(getAgeMs(last.time, time)) < HOUR_MS;
    return value === undefined || isSame ? [] : [[name, { value, time: time.toISOString() }]];
  });
  const day = time.toISOString().slice(0, 10);
  const last = days.find((each) => each.day === day);
  const { cost24h = last?.cost24h, latencyMs = last?.latencyMs, inbox } = values;
  const today = { day, cost24h, latencyMs, pending: inbox?.pending ?? last?.pending };
  return {
    parts: partsSchema.parse({ ...parts, ...Object.fromEntries(changedParts) }),
    days: [...days.filter((each) => each.day < day), today].slice(-MAX_HISTORY_DAYS),
  };
}

/** Outdated values count as unknown, and are left out. */
export const getFreshValues = ({ parts }: ReportedStatus, isFresh: (time: string) => boolean): StatusValues =>
  Object.fromEntries(
    Object.entries(parts).flatMap(([name, part]) => (part && isFresh(part.time) ? [[name, part.value]] : [])),
  );

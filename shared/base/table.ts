// Helpers for reading parsed JSON or YAML of unknown shape, such as other programs' configs and requests.

export type Table = Record<string, unknown>;

export const isTable = (value: unknown): value is Table =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const tableOf = (value: unknown): Table => (isTable(value) ? value : {});
export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export const dig = (value: unknown, path: readonly (string | number)[]): unknown =>
  path.reduce((inner, key): unknown => (Array.isArray(inner) ? inner[Number(key)] : tableOf(inner)[key]), value);

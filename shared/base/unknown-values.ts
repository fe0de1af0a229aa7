// Helpers for reading parsed JSON or YAML of unknown shape, such as other programs' configs and requests.

export type UnknownRecord = Record<string, unknown>;

export const isRecord = (value: unknown): value is UnknownRecord =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const asRecord = (value: unknown): UnknownRecord => (isRecord(value) ? value : {});
export const asArray = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export const getNested = (value: unknown, path: readonly (string | number)[]): unknown =>
  path.reduce((inner, key): unknown => (Array.isArray(inner) ? inner[Number(key)] : asRecord(inner)[key]), value);

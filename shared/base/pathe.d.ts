// pathe takes its types from Node's, which shared/tsconfig.json leaves out. These are the ones that shared/ uses.
export function basename(path: string, extension?: string): string;
export function dirname(path: string): string;
export function isAbsolute(path: string): boolean;
export function join(...parts: string[]): string;
export function normalize(path: string): string;
export function relative(from: string, to: string): string;
export function resolve(...parts: string[]): string;

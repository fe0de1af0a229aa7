// Parses and serializes git's objects.
import { createHash } from 'node:crypto';

export type Oid = string;
export const DIGEST_BYTES = 20;

/** In the order of their type numbers in a pack. */
export const OBJECT_TYPES = ['commit', 'tree', 'blob', 'tag'] as const;

export interface GitObject {
  readonly type: (typeof OBJECT_TYPES)[number];
  readonly body: Buffer;
}

export const formatObjectHeader = ({ type, body }: GitObject): string => `${type} ${body.length}\0`;

export const hashObject = (object: GitObject): Oid =>
  createHash('sha1').update(formatObjectHeader(object)).update(object.body).digest('hex');

export interface TreeEntry {
  /** Six octal digits. */
  readonly mode: string;
  readonly path: string;
  readonly oid: Oid;
  readonly type: 'commit' | 'tree' | 'blob';
}

export function parseTree(body: Buffer): TreeEntry[] {
  const entries: TreeEntry[] = [];
  for (let at = 0; at < body.length;) {
    const [space, end] = [body.indexOf(0x20, at), body.indexOf(0, at)];
    if (space === -1 || end < space) throw new Error('A tree in the repository is malformed');
    const [mode, path] = [body.toString('latin1', at, space).padStart(6, '0'), body.toString('utf8', space + 1, end)];
    at = end + 21;
    const type = mode === '040000' ? 'tree' : mode === '160000' ? 'commit' : 'blob';
    entries.push({ mode, path, oid: body.toString('hex', end + 1, at), type });
  }
  return entries;
}

/** Git sorts by bytes, with a folder's name as if it ended in a slash. */
export function serializeTree(entries: readonly TreeEntry[]): Buffer {
  const sorted = entries
    .map((entry) => ({ entry, key: Buffer.from(entry.type === 'tree' ? `${entry.path}/` : entry.path) }))
    .sort((a, b) => a.key.compare(b.key));
  return Buffer.concat(
    sorted.flatMap(({ entry: { mode, path, oid } }) => [
      Buffer.from(`${mode.replace(/^0/, '')} ${path}\0`),
      Buffer.from(oid, 'hex'),
    ]),
  );
}

interface GitIdentity {
  readonly name: string;
  readonly email: string;
  /** In seconds. */
  readonly timestamp: number;
}

export interface Commit {
  readonly tree: Oid;
  readonly parent: readonly Oid[];
  readonly author: GitIdentity;
  readonly committer: GitIdentity;
  readonly message: string;
}

export function parseCommit(body: Buffer): Commit {
  const text = body.toString();
  const end = `${text}\n\n`.indexOf('\n\n');
  const headers = text.slice(0, end).split('\n');
  const getHeaders = (name: string): string[] =>
    headers.flatMap((line) => (line.startsWith(`${name} `) ? line.slice(name.length + 1) : []));
  const parseIdentity = ([line = '']: string[]): GitIdentity => {
    const [, name = '', email = '', timestamp = 0] = /^([^<]*)<([^>]*)> (\d{1,12})/.exec(line) ?? [];
    return { name: name.trim(), email, timestamp: Number(timestamp) };
  };
  return {
    tree: getHeaders('tree')[0] ?? '',
    parent: getHeaders('parent'),
    author: parseIdentity(getHeaders('author')),
    committer: parseIdentity(getHeaders('committer')),
    message: text.slice(end + 2),
  };
}

export function serializeCommit({ tree, parent, author, committer, message }: Commit): Buffer {
  const line = ({ name, email, timestamp }: GitIdentity): string => `${name} <${email}> ${timestamp} +0000`;
  const parents = parent.map((oid) => `parent ${oid}\n`).join('');
  return Buffer.from(`tree ${tree}\n${parents}author ${line(author)}\ncommitter ${line(committer)}\n\n${message}`);
}

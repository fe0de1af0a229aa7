// The page's only way out: fetch, to the shell that served it.
import type { CommandName, InputOf, Reply, ResultOf, Success } from '../../core/api/commands/table.ts';
import { TOKEN_HEADER, type ShellCalls } from '../../shared/base/desktop-shell.ts';
import { StewardError } from '../../shared/base/errors.ts';

const TOKEN_KEY = 'steward:token';

/** The token leaves the address bar at once, and is kept for reloads and other tabs. Returns whether this is a new launch. */
export function takeToken(): boolean {
  const token = new URLSearchParams(location.search).get('token');
  if (!token) return false;
  localStorage.setItem(TOKEN_KEY, token);
  history.replaceState(null, '', location.pathname + location.hash);
  return true;
}

async function post<Result>(url: string, input: unknown): Promise<Success<Result>> {
  let reply: Reply<Result>;
  try {
    const headers = { 'content-type': 'application/json', [TOKEN_HEADER]: localStorage.getItem(TOKEN_KEY) ?? '' };
    reply = (await (
      await fetch(url, { method: 'POST', headers, body: JSON.stringify(input) })
    ).json()) as Reply<Result>;
  } catch {
    throw new StewardError(
      'remote',
      'Steward is no longer running behind this page.',
      'Start it again and open the address that it prints. Your drafts are kept.',
    );
  }
  if ('error' in reply) throw StewardError.from(reply.error);
  return reply;
}

/** Like `call`, for a caller that also needs the id of the action that the command made. */
export const send = <Name extends CommandName>(name: Name, input: InputOf<Name>): Promise<Success<ResultOf<Name>>> =>
  post(`/api/${name}`, input);

export const call = async <Name extends CommandName>(name: Name, input: InputOf<Name>): Promise<ResultOf<Name>> =>
  (await send(name, input)).result;

export const askShell = async <Name extends keyof ShellCalls>(
  name: Name,
  input: ShellCalls[Name]['input'],
): Promise<ShellCalls[Name]['result']> => (await post<ShellCalls[Name]['result']>(`/shell/${name}`, input)).result;

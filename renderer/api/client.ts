// The page reaches the rest of Steward only through these calls to its shell: the desktop app or `steward open`.
import type {
  CommandInput,
  CommandName,
  CommandReply,
  CommandResult,
  CommandSuccess,
} from '../../core/api/commands/table.ts';
import { TOKEN_HEADER, type ShellCalls } from '../../shared/base/desktop-shell.ts';
import { StewardError } from '../../shared/base/errors.ts';

const TOKEN_KEY = 'steward:token';

/** Moves the token from the address bar to storage, for reloads and other tabs. Returns true on a new launch. */
export function storeLaunchToken(): boolean {
  const token = new URLSearchParams(location.search).get('token');
  if (!token) return false;
  localStorage.setItem(TOKEN_KEY, token);
  history.replaceState(null, '', location.pathname + location.hash);
  return true;
}

async function post<Result>(url: string, input: unknown): Promise<CommandSuccess<Result>> {
  let reply: CommandReply<Result>;
  try {
    const headers = { 'content-type': 'application/json', [TOKEN_HEADER]: localStorage.getItem(TOKEN_KEY) ?? '' };
    reply = (await (
      await fetch(url, { method: 'POST', headers, body: JSON.stringify(input) })
    ).json()) as CommandReply<Result>;
  } catch {
    throw new StewardError(
      'remote',
      'This page has lost its connection to Steward.',
      'Start Steward again and open the address that it prints. Your drafts are kept.',
    );
  }
  if ('error' in reply) throw StewardError.from(reply.error);
  return reply;
}

/** Like `callCommand`, but also returns the id of the action that the command recorded, for undo. */
export const sendCommand = <Name extends CommandName>(
  name: Name,
  input: CommandInput<Name>,
): Promise<CommandSuccess<CommandResult<Name>>> => post(`/api/${name}`, input);

export const callCommand = async <Name extends CommandName>(
  name: Name,
  input: CommandInput<Name>,
): Promise<CommandResult<Name>> => (await sendCommand(name, input)).result;

export const callShell = async <Name extends keyof ShellCalls>(
  name: Name,
  input: ShellCalls[Name]['input'],
): Promise<ShellCalls[Name]['result']> => (await post<ShellCalls[Name]['result']>(`/shell/${name}`, input)).result;

// The values of `catches` and `ignores`. Each is a command, or a kind of action followed by its text in backticks.
import type { Rule } from '../constraints/constraint.ts';
import { quoted, unquoted } from '../constraints/fields.ts';
import type { Action } from './action.ts';
import { actionOfCall } from './tools.ts';

export const TRY_KINDS = ['command', 'path', 'tool', 'action'] as const;
export type TryKind = (typeof TRY_KINDS)[number];

export interface Try {
  readonly kind: TryKind;
  readonly text: string;
}

export function tryOf(example: string): Try {
  const [, name, rest = ''] = /^(\w+)\s+(`.*`)$/s.exec(example) ?? [];
  const kind = TRY_KINDS.find((each) => each === name?.toLowerCase());
  return kind ? { kind, text: unquoted(rest) } : { kind: 'command', text: unquoted(example) };
}

export const exampleOf = ({ kind, text }: Try): string =>
  `${kind === 'command' ? '' : `${kind} `}${quoted(text.trim())}`;

/** The text is a tool's name, followed by its arguments as JSON or as plain words. */
export function toolAction(text: string): Action {
  const [, name = '', rest = ''] = /^\s*(\S*)\s*(.*)$/s.exec(text) ?? [];
  try {
    return actionOfCall(name, JSON.parse(rest));
  } catch {
    return actionOfCall(name, rest);
  }
}

/** Examples are the same for every agent, so they are checked in a made-up workspace. */
export const EXAMPLE_PLACE = { cwd: '/workspace', workspace: '/workspace', home: '/home/agent' };

export function actionOfTry({ kind, text }: Try, rule?: Rule): Action {
  if (kind === 'action') return { words: text };
  if (kind === 'path') return { paths: [text], effect: 'write' };
  // If a rule matches tools but no commands or paths, a single word is a tool's name.
  const isBareTool =
    rule && rule.tool.length > 0 && rule.command.length + rule.path.length === 0 && /^[\w.:-]+$/.test(text);
  return kind === 'tool' || isBareTool ? toolAction(text) : { command: text };
}

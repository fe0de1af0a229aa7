// The values of `catches` and `ignores`. Each is a command, or a kind of action followed by its text in backticks.
import type { BaseConstraint } from '../constraints/constraint.ts';
import { formatCodeSpan, parseCodeSpan } from '../constraints/fields.ts';
import type { PlannedAction } from './action.ts';
import { toolCallToAction } from './tools.ts';

export const EXAMPLE_KINDS = ['command', 'path', 'tool', 'action'] as const;
export type ActionExampleKind = (typeof EXAMPLE_KINDS)[number];

export interface ActionExample {
  readonly kind: ActionExampleKind;
  readonly text: string;
}

export function parseExample(example: string): ActionExample {
  const [, name, rest = ''] = /^(\w+)\s+(`.*`)$/s.exec(example) ?? [];
  const kind = EXAMPLE_KINDS.find((each) => each === name?.toLowerCase());
  return kind ? { kind, text: parseCodeSpan(rest) } : { kind: 'command', text: parseCodeSpan(example) };
}

export const formatExample = ({ kind, text }: ActionExample): string =>
  `${kind === 'command' ? '' : `${kind} `}${formatCodeSpan(text.trim())}`;

/** The text is a tool's name, followed by its arguments as JSON or as plain words. */
export function parseToolAction(text: string): PlannedAction {
  const [, name = '', rest = ''] = /^\s*(\S*)\s*(.*)$/s.exec(text) ?? [];
  try {
    return toolCallToAction(name, JSON.parse(rest));
  } catch {
    return toolCallToAction(name, rest);
  }
}

/** Examples are the same for every agent, so they are checked in a made-up workspace. */
export const EXAMPLE_LOCATION = { cwd: '/workspace', workspace: '/workspace', home: '/home/agent' };

export function exampleToAction({ kind, text }: ActionExample, constraint?: BaseConstraint): PlannedAction {
  if (kind === 'action') return { words: text };
  if (kind === 'path') return { paths: [text], effect: 'write' };
  // If a constraint matches tools but no commands or paths, a single word is a tool's name.
  const isBareTool =
    constraint &&
    constraint.tool.length > 0 &&
    constraint.command.length + constraint.path.length === 0 &&
    /^[\w.:-]+$/.test(text);
  return kind === 'tool' || isBareTool ? parseToolAction(text) : { command: text };
}

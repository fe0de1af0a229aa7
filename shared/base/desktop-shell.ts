// Messages between the page and its shell (Electron or the browser server), apart from the core's commands.

export const TOKEN_HEADER = 'x-steward-token';

export type MenuAction =
  | 'open-folder'
  | 'new-fleet'
  | 'sample'
  | 'save'
  | 'undo'
  | 'redo'
  | 'find'
  | 'deploy'
  | 'palette'
  | 'shortcuts'
  | 'new-file'
  | 'rename'
  | 'delete'
  | 'discard'
  | 'pin'
  | 'trace'
  | 'why'
  | 'decided';

export type ShellEvent =
  | { readonly type: 'menu'; readonly action: MenuAction }
  | { readonly type: 'open'; readonly folder: string }
  | { readonly type: 'progress'; readonly message: string }
  /** The window is about to close. The page saves every draft, then calls `flushed`. */
  | { readonly type: 'flush' };

export interface ShellCalls {
  /** `folder` is the one that the app was started on. Pass `cursor` to `events`, to get the events after it. */
  hello: { input: Record<string, never>; result: { desktop: boolean; folder?: string; cursor: number } };
  events: { input: { cursor: number }; result: { cursor: number; events: readonly ShellEvent[] } };
  pickFolder: { input: { title: string }; result: { folder?: string } };
  /** The page has opened a folder, so the list of recent ones has changed. */
  opened: { input: Record<string, never>; result: Record<string, never> };
  /** Shows the window after a click on a notification. A page cannot do that when it is hidden or minimised. */
  raise: { input: Record<string, never>; result: Record<string, never> };
  flushed: { input: Record<string, never>; result: Record<string, never> };
}

import { z } from 'zod';
import { actionsFrom, type Action } from '../../fleet/repository/actions.ts';
import { Fleet, fleetFolder } from '../../fleet/repository/fleet.ts';
import { fleetStore } from '../../fleet/repository/store.ts';
import { undo } from '../../fleet/review/undo.ts';
import { MAIN, refOf } from '../../platform/git/remote.ts';
import { command } from './command.ts';

const root = z.string();

export const undoCommands = {
  /** The newest actions that can be, or were, taken back. */
  'fleet.actions': command(
    z.object({ root, most: z.number().int().positive(), kind: z.enum(['decision', 'edit']).optional() }),
    async (_context, input) => {
      const store = fleetStore(fleetFolder(input.root));
      const actions: Action[] = [];
      for await (const action of actionsFrom(store, await store.readRef(refOf(MAIN)))) {
        if (action.kind !== (input.kind ?? action.kind)) continue;
        if (actions.length === input.most) return { actions, more: true };
        actions.push(action);
      }
      return { actions, more: false };
    },
  ),

  'fleet.undo': command(
    z.object({
      root,
      id: z
        .string()
        .regex(/^[\da-f]{7,40}$/, 'That is no action’s id: `steward undo --list` shows them')
        .optional(),
      kind: z.enum(['decision', 'edit']).optional(),
    }),
    async (context, input) => ({ undone: await Fleet.edit(context, input.root, (fleet) => undo(fleet, input)) }),
  ),
};

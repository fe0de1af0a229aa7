import { z } from 'zod';
import { pinInputSchema } from '../../../shared/sync/fleet/pin.ts';
import { addPin, removePin } from '../../fleet/preview/pins.ts';
import { fleetEdit } from './fleet-command.ts';

const pinInput = { agent: z.string(), pin: pinInputSchema };

export const pinCommands = {
  'pins.add': fleetEdit(pinInput, (fleet, { agent, pin }) => addPin(fleet, agent, pin)),
  'pins.remove': fleetEdit(pinInput, async (fleet, { agent, pin }) => ({ pin: await removePin(fleet, agent, pin) })),
};

import { z } from 'zod';
import { givenPinSchema } from '../../../shared/sync/fleet/pin.ts';
import { addPin, removePin } from '../../fleet/preview/pins.ts';
import { fleetEdit } from './fleet-command.ts';

const input = { agent: z.string(), pin: givenPinSchema };

export const pinCommands = {
  'pins.add': fleetEdit(input, (fleet, { agent, pin }) => addPin(fleet, agent, pin)),
  'pins.remove': fleetEdit(input, async (fleet, { agent, pin }) => ({ pin: await removePin(fleet, agent, pin) })),
};

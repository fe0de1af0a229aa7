// Commands that work on a fleet. Their input always has `root`, the fleet's folder.
import { z } from 'zod';
import { Fleet } from '../../fleet/repository/fleet.ts';
import { command, type ApiCommand } from './command.ts';

type FleetInput<Shape extends z.ZodRawShape> = z.ZodObject<Shape & { root: z.ZodString }>;

const withRoot = <Shape extends z.ZodRawShape>(shape: Shape): FleetInput<Shape> =>
  z.object({ ...shape, root: z.string() });
const getRoot = (input: unknown): string => (input as { root: string }).root;

/** Reads the fleet without taking its lock. */
export const fleetQuery = <Shape extends z.ZodRawShape, Result>(
  shape: Shape,
  run: (fleet: Fleet, input: z.output<FleetInput<Shape>>) => Result | Promise<Result>,
): ApiCommand<FleetInput<Shape>, Result> =>
  command(withRoot(shape), (context, input) => run(Fleet.read(context, getRoot(input)), input));

/** Runs as the fleet's only writer. */
export const fleetEdit = <Shape extends z.ZodRawShape, Result>(
  shape: Shape,
  run: (fleet: Fleet, input: z.output<FleetInput<Shape>>) => Promise<Result>,
): ApiCommand<FleetInput<Shape>, Result> =>
  command(withRoot(shape), (context, input) => Fleet.edit(context, getRoot(input), (fleet) => run(fleet, input)));

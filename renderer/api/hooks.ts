import { useEffect, useState } from 'react';
import type { CommandInput, CommandName, CommandResult } from '../../core/api/commands/table.ts';
import { toProblem, type Problem } from '../../shared/base/errors.ts';
import { callCommand } from './client.ts';

export interface CommandState<Result> {
  readonly result?: Result;
  readonly problem?: Problem;
}

/** Runs a command whenever the input or `revision` changes. If only the revision changes, the old result stays meanwhile. */
export function useCommand<Name extends CommandName>(
  name: Name,
  input: CommandInput<Name>,
  revision = '',
): CommandState<CommandResult<Name>> {
  const inputJson = JSON.stringify(input);
  const [state, setState] = useState<CommandState<CommandResult<Name>> & { inputJson?: string }>({});
  useEffect(() => {
    let isCurrent = true;
    callCommand(name, JSON.parse(inputJson) as CommandInput<Name>).then(
      (result) => isCurrent && setState({ inputJson, result }),
      (error: unknown) => isCurrent && setState({ inputJson, problem: toProblem(error) }),
    );
    return () => void (isCurrent = false);
  }, [name, inputJson, revision]);
  return state.inputJson === inputJson ? state : {};
}

/** For an input that changes as the user types. The previous result stays until the next one is ready. */
export function useLatestCommand<Name extends CommandName>(
  name: Name,
  input: CommandInput<Name>,
  revision: string,
): CommandState<CommandResult<Name>> {
  const state = useCommand(name, input, revision);
  const [last, setLast] = useState(state);
  const isNew = state.result !== undefined || state.problem !== undefined;
  if (isNew && state !== last) setLast(state);
  return isNew ? state : last;
}

export interface AsyncAction {
  readonly busy: boolean;
  readonly problem: Problem | undefined;
  readonly run: (work: () => Promise<unknown>) => void;
}

/** For a button whose work takes a moment and may fail. */
export function useAsyncAction(): AsyncAction {
  const [state, setState] = useState<{ busy: boolean; problem?: Problem }>({ busy: false });
  const run = (work: () => Promise<unknown>): void => {
    setState({ busy: true });
    work().then(
      () => setState({ busy: false }),
      (error: unknown) => setState({ busy: false, problem: toProblem(error) }),
    );
  };
  return { busy: state.busy, problem: state.problem, run };
}

import { createProgram } from '../../cli/program.ts';

/** Every runnable command, with its group, flags and help. With `first`, only those loaded for that first argument. */
export async function offeredCommands(first?: string) {
  const leavesOf = (command, words, group?) => {
    if (command.commands.length > 0)
      return command
        .createHelp()
        .visibleCommands(command)
        .filter((each) => each.name() !== 'help')
        .flatMap((each) => leavesOf(each, [...words, each.name()], group ?? each.helpGroup().replace(/:$/, '')));
    let help = '';
    command.configureOutput({
      writeOut: (text) => (help += text),
      getOutHelpWidth: () => 80,
      getOutHasColors: () => false,
    });
    command.outputHelp();
    const flags = command.options.flatMap(({ short, long }) => [short, long]).filter(Boolean);
    return [{ name: words.join(' '), group, flags, help }];
  };
  return leavesOf(await createProgram(first), []);
}

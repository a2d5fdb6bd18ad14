package org.keymix.cli;

import picocli.CommandLine.Model.CommandSpec;

/**
 * A subcommand. Its specification is built in code, because reflection on annotations slows every
 * start.
 */
interface Command {
  /**
   * Adds the parameters, options and examples to {@code spec}; see {@link CommandSpecs}. Called
   * only for the selected command.
   */
  void configureSpec(CommandSpec spec);

  /** Executes the command and returns the exit status. Invalid input throws an InputException. */
  int executeCommand(Invocation invocation);
}

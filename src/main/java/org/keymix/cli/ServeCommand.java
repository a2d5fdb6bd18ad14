package org.keymix.cli;

import org.keymix.web.Desktop;
import org.keymix.web.Server;
import picocli.CommandLine.Model.CommandSpec;

/** {@code keymix serve}: starts the local web interface. */
final class ServeCommand implements Command {
  @Override
  public void configureSpec(CommandSpec spec) {
    CommandSpecs.addOption(
        spec, "--port", "N", Integer.class, "The port to listen on (default: any free port).");
    CommandSpecs.addOption(
        spec, "--no-browser", "", boolean.class, "Print the URL without opening a browser.");
    CommandSpecs.setExamples(spec, "keymix serve", "keymix serve --port 8080 --no-browser");
  }

  @Override
  public int executeCommand(Invocation invocation) {
    try (Server server =
        Server.startServer(invocation.findOptionValue("--port", Integer.class).orElse(0))) {
      invocation.printLine("keymix is at " + server.getAddress());
      invocation.printLine(
          "Do not share this URL. To stop, press Quit on the page, or Ctrl-C here.");
      if (!invocation.hasOption("--no-browser")
          && !Desktop.openBrowser(server.getOneTimeAddress())) {
        invocation.printLine("No browser could be opened. Open the URL manually.");
      }
      invocation.printLine(server.awaitShutdown(invocation.getMonitor()));
    }
    return Main.EXIT_SUCCESS;
  }
}

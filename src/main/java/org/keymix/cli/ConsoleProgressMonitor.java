package org.keymix.cli;

import java.io.PrintStream;
import java.util.HashSet;
import java.util.Set;
import org.keymix.run.Monitor;

/**
 * Prints progress on standard error: a progress bar on a terminal, and otherwise one line per
 * stage. A stage that is too long for the bar also gets its own line.
 */
final class ConsoleProgressMonitor implements Monitor, AutoCloseable {
  private static final int BAR_WIDTH = 24;
  private static final int LINE_WIDTH = 78;

  private final PrintStream err;
  private final boolean isTerminal;
  private final Set<String> printedStages = new HashSet<>();
  private String currentLine = "";
  private volatile boolean cancelled;

  ConsoleProgressMonitor(PrintStream err, boolean isTerminal) {
    this.err = err;
    this.isTerminal = isTerminal;
  }

  @Override
  public synchronized void progress(String stage, double fraction) {
    if (isTerminal) {
      int filledWidth = (int) (BAR_WIDTH * Math.clamp(fraction, 0, 1));
      String bar = "[" + "#".repeat(filledWidth) + "-".repeat(BAR_WIDTH - filledWidth) + "] ";
      if ((bar + "100% " + stage).length() > LINE_WIDTH && printedStages.add(stage)) {
        renderLine("");
        err.println(stage);
      }
      renderLine(bar + (int) (100 * fraction) + "% " + stage);
    } else if (printedStages.add(stage)) {
      err.println(stage);
    }
  }

  @Override
  public boolean cancelled() {
    return cancelled;
  }

  void requestCancellation() {
    cancelled = true;
  }

  /** Erases the progress bar. */
  @Override
  public synchronized void close() {
    renderLine("");
  }

  private void renderLine(String line) {
    if (!line.equals(currentLine)) {
      currentLine = line;
      err.print((line + " ".repeat(LINE_WIDTH)).substring(0, LINE_WIDTH) + "\r");
      err.flush();
    }
  }
}

package example;

import java.nio.file.Path;
import org.keymix.Keymix;
import org.keymix.posterior.CellEstimate;
import org.keymix.run.Monitor;
import org.keymix.study.Results;
import org.keymix.study.Settings;

/** Analyses a study file into a directory, and prints the leading model's cells. */
public final class Analyse {
  public static void main(String[] args) {
    Results results =
        Keymix.analyse(Settings.of(Path.of(args[0])), Path.of(args[1]), Monitor.SILENT);
    for (CellEstimate row : results.main().leading().cells()) {
      System.out.println(row.quantity() + " " + row.cell().label() + " " + row.estimate().mean());
    }
  }
}

package org.keymix.posterior;

import java.net.URISyntaxException;
import java.nio.file.Path;
import org.keymix.io.InputFile;
import org.keymix.table.read.TextTable;

/** The tables that validation/r/fixtures.R writes. */
public final class RReferenceFixtures {
  private RReferenceFixtures() {}

  public static TextTable readTable(String name) throws URISyntaxException {
    return TextTable.readTable(
        InputFile.of(Path.of(RReferenceFixtures.class.getResource(name).toURI())));
  }
}

package org.keymix.report.document;

import org.keymix.report.figure.Chart;

/** A chart with its title and explanatory note. */
public record Figure(String id, String title, Chart chart, StyledText note)
    implements DocumentBlock.Exhibit {}

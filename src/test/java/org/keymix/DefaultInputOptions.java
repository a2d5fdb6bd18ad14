package org.keymix;

import java.util.List;
import java.util.Map;
import org.keymix.study.Settings;
import org.keymix.study.data.LogSettings;
import org.keymix.table.read.RequiredColumns;
import org.keymix.writing.LogOptions;
import org.keymix.writing.TextDetail;

/** The input options of a run with default settings. */
public final class DefaultInputOptions {
  private DefaultInputOptions() {}

  /** Requires an interval column with a standard name, and the columns in {@code factors}. */
  public static RequiredColumns createRequiredColumns(String... factors) {
    return new RequiredColumns(Map.of(), List.of(factors), List.of(), true);
  }

  public static LogOptions createLogOptions() {
    return LogSettings.createLogOptions(Settings.of(), TextDetail.WORDS);
  }
}

package org.keymix.writing.copytask;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.keymix.logs.KeystrokeLog;
import org.keymix.logs.LogEvent;
import org.keymix.logs.LogEvent.FocusChange;
import org.keymix.logs.LogEvent.KeyPress;
import org.keymix.logs.LogEvent.PressKind;
import org.keymix.run.InputException;
import org.keymix.table.ColumnNames;
import org.keymix.table.Factor;
import org.keymix.table.Labels;
import org.keymix.table.Numeric;
import org.keymix.table.Table;
import org.keymix.util.LimitFormat;
import org.keymix.writing.CharacterClasses;

/**
 * Extracts every interval between two presses within a copy-task component, with its exclusion
 * reason.
 */
final class CopyIntervalExtractor {
  static final String REPETITION = "repetition";
  static final String TITLE = ".title";
  static final String LANGUAGE = ".language";
  static final String EXCLUSION_REASON = ".omitted";

  static final String NOT_ANALYSED = "practice and omitted components";
  static final String NOT_LETTERS = "not between two letters";
  static final String MISTYPED = "not a correctly typed target bigram";

  /**
   * Limit on press count times target length in a component. Inputlog's tasks reach about 20,000.
   */
  private static final long MAX_ALIGNMENT_SIZE = 20_000_000;

  private record CopyInterval(
      CopyComponent component, int trial, double iki, String bigram, String exclusionReason) {}

  private final String logName;
  private final List<CopyComponent> components;
  private final List<CopyInterval> rows = new ArrayList<>();
  private int componentIndex = -1;

  private CopyIntervalExtractor(String logName, List<CopyComponent> components) {
    this.logName = logName;
    this.components = components;
  }

  static Table extractIntervals(
      String logName, List<LogEvent> events, KeystrokeLog.XmlElement definition) {
    CopyIntervalExtractor extractor =
        new CopyIntervalExtractor(logName, CopyComponent.parseDefinition(definition));
    List<KeyPress> presses = new ArrayList<>();
    for (LogEvent event : events) {
      switch (event) {
        case FocusChange focus -> {
          extractor.addIntervals(presses);
          presses.clear();
          extractor.selectComponent(Labels.trimWhitespace(focus.title()));
        }
        case KeyPress press when !Double.isNaN(press.time()) -> presses.add(press);
        case KeyPress _, LogEvent.UntimedEvent _ -> {}
      }
    }
    extractor.addIntervals(presses);
    return extractor.buildTable(CopyComponent.getChildText(definition, "language"));
  }

  /** Titles may repeat, so the search starts after the current component. */
  private void selectComponent(String title) {
    for (int step = 1; step <= components.size(); step++) {
      int index = (componentIndex + step) % components.size();
      if (components.get(index).title().equals(title)) {
        componentIndex = index;
        return;
      }
    }
    throw new InputException(
        logName
            + ": the component "
            + Labels.quoteValue(title)
            + " is not in the log's task definition. Use the unedited log from the copy task.");
  }

  private void addIntervals(List<KeyPress> presses) {
    if (presses.isEmpty()) {
      return;
    }
    if (componentIndex < 0) {
      throw new InputException(
          logName
              + ": key presses precede the first component. Use the unedited log from the copy task.");
    }
    CopyComponent component = components.get(componentIndex);
    if ((long) presses.size() * component.repeatedTarget().length() > MAX_ALIGNMENT_SIZE) {
      throw new InputException(
          logName
              + ": the component "
              + Labels.quoteValue(component.title())
              + " is too long: its press count times its target length exceeds "
              + LimitFormat.formatCount(MAX_ALIGNMENT_SIZE)
              + ". Remove the log from the input.");
    }
    TargetAlignment alignment = new TargetAlignment(component.repeatedTarget());
    int[] indices = new int[presses.size()];
    for (int i = 0; i < indices.length; i++) {
      KeyPress press = presses.get(i);
      indices[i] =
          press.insertsCharacter() ? alignment.addCharacter(press.text().codePointAt(0)) : -1;
      if (press.kind() == PressKind.BACKSPACE) {
        alignment.eraseCharacter();
      }
    }
    int[] targetIndices = alignment.computeTargetIndices();
    int trial = 1;
    for (int i = 1; i < indices.length; i++) {
      KeyPress first = presses.get(i - 1);
      KeyPress second = presses.get(i);
      trial += first.text().equals("\n") ? 1 : 0;
      String exclusionReason = "";
      if (!component.analysed()) {
        exclusionReason = NOT_ANALYSED;
      } else if (!isLetter(first) || !isLetter(second)) {
        exclusionReason = NOT_LETTERS;
      } else if (!alignment.areConsecutive(
          targetIndices[indices[i - 1]], targetIndices[indices[i]])) {
        exclusionReason = MISTYPED;
      }
      String bigram =
          exclusionReason.isEmpty() ? (first.text() + second.text()).toLowerCase(Locale.ROOT) : "";
      rows.add(
          new CopyInterval(
              component, trial, second.time() - first.time(), bigram, exclusionReason));
    }
  }

  private static boolean isLetter(KeyPress press) {
    return press.kind() == PressKind.CHARACTER
        && CharacterClasses.isLetter(press.text().codePointAt(0));
  }

  private Table buildTable(String language) {
    return Table.EMPTY
        .with(ColumnNames.COMPONENT, buildFactor(row -> row.component().role().getLabel()))
        .with(ColumnNames.IKI, Numeric.of(rows.stream().mapToDouble(CopyInterval::iki).toArray()))
        .with(ColumnNames.BIGRAM, buildFactor(CopyInterval::bigram))
        .with(REPETITION, Numeric.of(rows.stream().mapToDouble(CopyInterval::trial).toArray()))
        .with(TITLE, buildFactor(row -> row.component().title()))
        .with(LANGUAGE, Factor.createConstant(language, rows.size()))
        .with(EXCLUSION_REASON, buildFactor(CopyInterval::exclusionReason));
  }

  private Factor buildFactor(Function<CopyInterval, String> label) {
    return Factor.of(rows.stream().map(label).toList());
  }
}

package org.keymix.report.view;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.keymix.model.Cell;
import org.keymix.model.ModelSpec;
import org.keymix.model.preset.PresetDefinition;
import org.keymix.posterior.Contrast;
import org.keymix.report.document.ApaFormat;
import org.keymix.report.document.StyledText;
import org.keymix.study.ModelResult;
import org.keymix.study.Provenance;
import org.keymix.table.ColumnNames;
import org.keymix.util.Phrases;

/** Formats the display names of cells, contrasts and models. */
public final class DisplayNames {
  public static final StyledText BAYES_FACTOR_SYMBOL = StyledText.of("BF~10~");
  public static final String ALL_INTERVALS_LABEL = "All intervals";

  private static final Map<String, String> LEVEL_PHRASES =
      Map.of(
          ColumnNames.WITHIN_WORD,
          "within words",
          ColumnNames.AFTER_WORD,
          "after words",
          ColumnNames.BEFORE_WORD,
          "before words",
          ColumnNames.BEFORE_SENTENCE,
          "before sentences",
          ColumnNames.BEFORE_PARAGRAPH,
          "before paragraphs",
          "within or after word",
          "within or after words",
          "editing",
          "with an edit",
          "no editing",
          "without an edit");
  private static final Set<String> BOOLEAN_LEVELS = Set.of("true", "false", "yes", "no");
  private static final List<String> NUMBER_WORDS =
      List.of("none", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine");
  private static final int MAX_LISTED_NAMES = 6;

  private DisplayNames() {}

  /** Prefixes {@code level} with {@code factor} if it is ambiguous alone: "L2", but "prompt 3". */
  public static String formatLevel(String factor, String level) {
    boolean needsFactorName =
        level.codePoints().noneMatch(Character::isLetter)
            || (level.length() == 1 && level.charAt(0) < 0x80)
            || BOOLEAN_LEVELS.contains(level.toLowerCase(Locale.ROOT));
    return needsFactorName ? factor + " " + level : level;
  }

  /** Returns {@code level} as a prepositional phrase: "before words", "for L2". */
  public static String formatLevelPhrase(String factor, String level) {
    String phrase =
        factor.equals(ColumnNames.LOCATION) || factor.equals(ColumnNames.EDIT)
            ? LEVEL_PHRASES.get(level)
            : null;
    return phrase == null ? "for " + formatLevel(factor, level) : phrase;
  }

  /** Returns a label such as "L1, before word"; empty if {@code cell} has no factors. */
  public static String formatLevels(Cell cell) {
    return String.join(
        ", ", cell.factors().stream().map(f -> formatLevel(f, cell.level(f))).toList());
  }

  public static String formatCell(Cell cell) {
    return cell.factors().isEmpty() ? ALL_INTERVALS_LABEL : formatLevels(cell);
  }

  /** Returns the heading of a column of cell labels. */
  public static String formatFactorHeading(List<String> factors) {
    return factors.isEmpty() ? "Cell" : capitaliseFirst(String.join(", ", factors));
  }

  /**
   * Returns the cells omitted from an average, such as "without tapping"; empty if there are none.
   */
  public static String formatOmittedCells(Contrast contrast) {
    String omittedStrata = contrast.omittedStrata();
    return omittedStrata.isEmpty() ? "" : "without " + omittedStrata;
  }

  /** Returns the name of the effect, followed by any omitted cells. */
  public static String formatContrast(Contrast contrast) {
    String omittedCells = formatOmittedCells(contrast);
    return omittedCells.isEmpty()
        ? formatEffect(contrast)
        : formatEffect(contrast) + ", " + omittedCells;
  }

  /** Returns the level differences of {@code contrast}, or its name if it has none. */
  public static String formatDifferences(Contrast contrast) {
    List<String> parts = new ArrayList<>();
    for (Contrast.Difference d : contrast.differences()) {
      String text =
          formatLevel(d.factor(), d.first()) + " − " + formatLevel(d.factor(), d.second());
      parts.add(contrast.differences().size() > 1 ? "(" + text + ")" : text);
    }
    return parts.isEmpty() ? contrast.contrast() : String.join(" × ", parts);
  }

  /** Returns the level differences of {@code contrast}, with the covariate if it is a slope. */
  public static String formatEffect(Contrast contrast) {
    String name = formatDifferences(contrast);
    String covariate = contrast.covariate();
    if (covariate.isEmpty()) {
      return name;
    }
    return contrast.kind() == Contrast.Kind.SLOPE
        ? "Slope of " + covariate
        : "Slope of " + covariate + ": " + name;
  }

  /** Returns the name of {@code contrast} with the levels on which it is conditioned. */
  public static String formatContrastWithLevels(Contrast contrast) {
    return contrast.within().isEmpty()
        ? formatContrast(contrast)
        : formatContrast(contrast) + " (" + formatWithinLevels(contrast) + ")";
  }

  public static String formatWithinLevels(Contrast contrast) {
    return contrast.findWithinCell().map(DisplayNames::formatLevels).orElse(contrast.within());
  }

  static String formatModelName(ModelResult model) {
    ModelSpec spec = model.spec();
    PresetDefinition definition = PresetDefinition.of(spec.preset());
    String name = isNoLongerMaximal(model) ? "Custom mixture" : definition.displayName();
    if (!spec.covariates().isEmpty()) {
      name += (spec.preset().isMixture() ? "" : " model") + " with covariates";
    }
    return spec.truncation() == null || spec.preset().isAlwaysTruncated()
        ? name
        : "Truncated " + name.toLowerCase(Locale.ROOT);
  }

  private static boolean isNoLongerMaximal(ModelResult model) {
    return PresetDefinition.of(model.spec().preset()).hasRandomSlopes()
        && !model.missingSlopes().isEmpty();
  }

  /** Returns the description of {@code model} that follows its name. */
  public static String describeModel(ModelResult model) {
    ModelSpec spec = model.spec();
    if (isNoLongerMaximal(model)) {
      return "fluent and hesitant intervals, with custom formulas in which writers share some effects";
    }
    return PresetDefinition.of(spec.preset()).summary()
        + (spec.covariates().isEmpty()
            ? ""
            : ", with slopes for " + StyledText.joinWithConjunction(spec.covariates()))
        + (spec.formulas().isEmpty() ? "" : ", except as overridden by custom formulas");
  }

  /** Lists the distinct log formats; empty if the input was a table of intervals. */
  public static String listLogFormats(Provenance sources) {
    return String.join(
        ", ", sources.logs().stream().map(Provenance.Log::format).distinct().toList());
  }

  /** Joins {@code names}, truncated above {@code MAX_LISTED_NAMES}: "a; b; and 12 more". */
  public static String formatTruncatedList(List<String> names) {
    return formatTruncatedList(names, "; ");
  }

  public static String formatTruncatedList(List<String> names, String separator) {
    int listedCount = names.size() <= MAX_LISTED_NAMES ? names.size() : MAX_LISTED_NAMES - 1;
    return Phrases.joinWithRemainder(names.subList(0, listedCount), names.size(), separator);
  }

  /** Formats {@code count} for running text, as a word if it is below 10. */
  public static String formatNumber(long count) {
    return count < NUMBER_WORDS.size()
        ? NUMBER_WORDS.get((int) count)
        : ApaFormat.formatNumber((double) count, 0);
  }

  /** Returns a phrase such as "two effects" or "12 effects". */
  public static String formatCount(long count, String noun) {
    return (count == 0 ? "no" : formatNumber(count)) + " " + Phrases.inflectNoun(count, noun);
  }

  public static String capitaliseFirst(String text) {
    return text.isEmpty() ? text : Character.toUpperCase(text.charAt(0)) + text.substring(1);
  }
}

package org.keymix.study;

import java.math.BigDecimal;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.keymix.model.Preset;
import org.keymix.model.preset.PresetCatalog;
import org.keymix.posterior.mcmc.SamplerSettings;
import org.keymix.run.InputException;
import org.keymix.table.NumberSyntax;
import org.keymix.util.CommaList;
import org.keymix.util.NameSuggester;

/**
 * A setting, with the same name on the command line, in a study file and in Java.
 *
 * @param <T> the type of its value
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone rejects the standard @hidden tag.
public final class Option<T> {
  /** The syntax of a value. */
  public enum Kind {
    FLAG,
    TEXT,
    PATH,
    WHOLE,
    SEED,
    NUMBER,
    /** Comma-separated items, in CSV quotes if they contain a comma. */
    LIST,
    /** Strings that may contain commas, one per occurrence of the option. */
    REPEATED,
    /** Files, one per occurrence of the option, each with an optional language. */
    FILES
  }

  /** The stage that an option belongs to. */
  public enum Stage {
    READING,
    MEASURES,
    REDUCTION,
    MODEL,
    SAMPLING,
    REPORT
  }

  /** A constraint or trait in the declaration of an option. */
  sealed interface Attribute {}

  /**
   * How the rest of the program treats an option.
   *
   * @hidden
   */
  public enum Trait implements Attribute {
    /** A copy task that is analysed together with compositions does not inherit it. */
    COMPOSITION_ONLY,
    /** It does not affect the posterior draws, so stored fits stay valid when it changes. */
    DRAW_INDEPENDENT,
    /** A power analysis accepts it, and applies it to each simulated study. */
    POWER,
    /** It affects how the inputs are parsed, so the web page's preview depends on it. */
    AFFECTS_PREVIEW,
    /** It is omitted from generated study files. */
    NOT_STORED
  }

  /** The inclusive bounds of an integer value. */
  private record Range(int min, int max) implements Attribute {
    static Range atLeast(int min) {
      return new Range(min, Integer.MAX_VALUE);
    }
  }

  /**
   * The valid values of a text option.
   *
   * @param validator throws on an invalid value; if null, the value must be one of {@code values}
   */
  private record Choices(List<String> values, @Nullable Consumer<String> validator)
      implements Attribute {}

  private static final List<Option<?>> ALL = new ArrayList<>();

  public static final Option<Path> DESIGN =
      of(
          Stage.READING,
          Kind.PATH,
          "design",
          "FILE",
          "A table with one row per participant or log file, whose other columns are factors and covariates.",
          Trait.AFFECTS_PREVIEW);
  public static final Option<List<String>> COLUMN =
      of(
          Stage.READING,
          Kind.REPEATED,
          "column",
          "role=name",
          "The column for a role (participant, iki, location, edit, component; time, seconds, key, release, trial, position; file), if its name is not recognised automatically; none leaves an optional role of a table of intervals empty. Repeatable.",
          Trait.AFFECTS_PREVIEW);
  public static final Option<String> PARTICIPANT_PATTERN =
      of(
          Stage.READING,
          Kind.TEXT,
          "participant-pattern",
          "REGEX",
          "The part of a log's file name that is the participant.",
          Trait.AFFECTS_PREVIEW);
  public static final Option<String> WINDOW =
      of(
          Stage.READING,
          Kind.TEXT,
          "window",
          "TITLE",
          "The writing window (default: the one that received most keys).",
          Trait.AFFECTS_PREVIEW);
  public static final Option<String> INTERVAL_END =
      of(
          Stage.READING,
          Kind.TEXT,
          "interval-end",
          "modifier|character",
          "modifier",
          "Whether an interval before a capital ends at Shift or at the letter.",
          new Choices(List.of("modifier", "character"), null),
          Trait.AFFECTS_PREVIEW);
  public static final Option<Path> ABBREVIATIONS =
      of(
          Stage.READING,
          Kind.PATH,
          "abbreviations",
          "FILE",
          "Abbreviations, one per line, replacing the built-in lists.",
          Trait.AFFECTS_PREVIEW);
  public static final Option<Path> FREQUENCIES =
      of(
          Stage.READING,
          Kind.PATH,
          "frequencies",
          "FILE",
          "A word list with counts, frequencies per million or Zipf values, which gives the transitions of logs a zipf column.");
  public static final Option<String> ENCODING =
      of(
          Stage.READING,
          Kind.TEXT,
          "encoding",
          "NAME",
          "windows-1252",
          "The encoding of the text files that are not Unicode, such as windows-1250 or MacRoman.",
          new Choices(
              List.of(
                  "windows-1252",
                  "windows-1250",
                  "windows-1251",
                  "windows-1253",
                  "windows-1254",
                  "windows-1255",
                  "windows-1256",
                  "windows-1257",
                  "MacRoman",
                  "Shift_JIS",
                  "GB18030",
                  "Big5",
                  "EUC-KR"),
              Option::requireCharset),
          Trait.AFFECTS_PREVIEW);
  public static final Option<Boolean> SKIP_UNREADABLE =
      of(
          Stage.READING,
          Kind.FLAG,
          "skip-unreadable",
          "",
          "Skip files that cannot be read, and list them.");

  public static final Option<List<String>> COMPONENT =
      of(
          Stage.MEASURES,
          Kind.REPEATED,
          "component",
          "TITLE=ROLE",
          "The role of a copy task's component: tapping, sentence, HF words, LF words, words, consonants or none. Repeatable.",
          Trait.AFFECTS_PREVIEW);
  public static final Option<List<LanguageFile>> BIGRAMS =
      of(
          Stage.MEASURES,
          Kind.FILES,
          "bigrams",
          "[LANGUAGE=]FILE",
          "The copy task's bigram classes: Inputlog's workbook, a CSV, or a word-frequency list. Repeatable.");
  public static final Option<Path> TEXTS =
      of(
          Stage.MEASURES,
          Kind.PATH,
          "texts",
          "DIR",
          "Final texts, named after their logs or participants, to measure instead of the replayed texts.");
  public static final Option<List<LanguageFile>> CLOSED_CLASS =
      of(
          Stage.MEASURES,
          Kind.FILES,
          "closed-class",
          "[LANGUAGE=]FILE",
          "Closed-class words, replacing the built-in list. Repeatable.");

  public static final Option<List<String>> LOCATIONS =
      of(
          Stage.REDUCTION,
          Kind.LIST,
          "locations",
          "a,b",
          "The locations to model (default: all but 'before paragraph' and 'other').",
          Trait.COMPOSITION_ONLY);
  public static final Option<Boolean> COMPLETE_ONLY =
      of(
          Stage.REDUCTION,
          Kind.FLAG,
          "complete-only",
          "",
          "Keep the participants who have data in every within-participant cell.",
          Trait.POWER);
  public static final Option<Integer> MIN_SENTENCES =
      of(
          Stage.REDUCTION,
          Kind.WHOLE,
          "min-sentences",
          "N",
          "Keep the participants with at least N before-sentence transitions in each of their conditions.",
          Range.atLeast(0),
          Trait.COMPOSITION_ONLY,
          Trait.POWER);
  public static final Option<Double> MIN_IKI =
      of(
          Stage.REDUCTION,
          Kind.NUMBER,
          "min-iki",
          "MS",
          "Keep intervals above this (default: 50, and 10 in a copy task).",
          Trait.COMPOSITION_ONLY,
          Trait.POWER);
  public static final Option<Double> MAX_IKI =
      of(
          Stage.REDUCTION,
          Kind.NUMBER,
          "max-iki",
          "MS",
          30_000.0,
          "Keep intervals below this.",
          Trait.POWER);
  public static final Option<Integer> SAMPLE_PARTICIPANTS =
      of(
          Stage.REDUCTION,
          Kind.WHOLE,
          "sample-participants",
          "N",
          "Keep N participants, chosen at random.",
          Range.atLeast(1));
  public static final Option<Integer> SAMPLE =
      of(
          Stage.REDUCTION,
          Kind.WHOLE,
          "sample",
          "N",
          "Keep N intervals per participant and cell, chosen at random.",
          Range.atLeast(1),
          Trait.POWER);

  public static final Option<List<String>> BY =
      of(Stage.MODEL, Kind.LIST, "by", "a,b", "Design factors to cross with location.");
  public static final Option<List<String>> COVARIATE =
      of(
          Stage.MODEL,
          Kind.LIST,
          "covariate",
          "a,b",
          "Numeric predictors, with a slope in each cell: columns, or functions such as log(x), poly(x, 2) and ns(x, 3).",
          Trait.COMPOSITION_ONLY);
  public static final Option<List<String>> OUTCOME =
      of(
          Stage.MODEL,
          Kind.LIST,
          "outcome",
          "a,b",
          "Numeric columns with a value per writer or session, such as a text's score, to correlate with the writers' parameters.",
          Trait.COMPOSITION_ONLY);
  public static final Option<List<String>> LEVELS =
      of(
          Stage.MODEL,
          Kind.REPEATED,
          "levels",
          "factor=a,b",
          "The order of a factor's levels. Repeatable.");
  public static final Option<String> MODEL =
      of(
          Stage.MODEL,
          Kind.TEXT,
          "model",
          "NAME",
          PresetCatalog.DEFAULT_PRESET.label(),
          "The model to fit, or the leading model of analyse: %s; for fit also %s."
              .formatted(
                  PresetCatalog.joinLabels(preset -> !preset.isCount()),
                  PresetCatalog.joinLabels(Preset::isCount)),
          new Choices(Arrays.stream(Preset.values()).map(Preset::label).toList(), Preset::named));
  public static final Option<List<String>> FORMULA =
      of(
          Stage.MODEL,
          Kind.REPEATED,
          "formula",
          "F",
          "A formula that replaces the model's default, such as 'delta ~ 1'. Repeatable.",
          Trait.COMPOSITION_ONLY);
  public static final Option<List<String>> PRIOR =
      of(
          Stage.MODEL,
          Kind.REPEATED,
          "prior",
          "P",
          "A prior that replaces the default, such as 'beta ~ normal(5, 2)'. Repeatable.",
          Trait.COMPOSITION_ONLY,
          Trait.POWER);
  public static final Option<List<String>> CONTRAST =
      of(
          Stage.MODEL,
          Kind.REPEATED,
          "contrast",
          "'name = ...'",
          "A custom contrast. Repeatable.",
          Trait.COMPOSITION_ONLY,
          Trait.DRAW_INDEPENDENT,
          Trait.POWER);
  public static final Option<List<String>> FLUENT_ONLY =
      of(
          Stage.MODEL,
          Kind.LIST,
          "fluent-only",
          "LEVEL",
          "Levels or cells that have no hesitations.",
          Trait.COMPOSITION_ONLY);
  public static final Option<Boolean> TIED_SIGMAS =
      of(
          Stage.MODEL,
          Kind.FLAG,
          "tied-sigmas",
          "",
          "Parameterise the two components' sigmas as offsets from one common sigma.");
  public static final Option<Boolean> TRUNCATED =
      of(
          Stage.MODEL,
          Kind.FLAG,
          "truncated",
          "",
          "Renormalise the mixtures to the trimming limits.",
          Trait.POWER);
  public static final Option<Boolean> LOO =
      of(Stage.MODEL, Kind.FLAG, "loo", "", "Compute PSIS-LOO, which analyse always does.");

  public static final Option<Boolean> WRITER_DRAWS =
      of(
          Stage.MODEL,
          Kind.FLAG,
          "writer-draws",
          "",
          "Save each writer's posterior draws in writer-draws.csv.");

  public static final Option<Integer> CHAINS =
      of(
          Stage.SAMPLING,
          Kind.WHOLE,
          "chains",
          "N",
          SamplerSettings.DEFAULT.chainCount(),
          "The number of chains.",
          new Range(1, 64),
          Trait.POWER);
  public static final Option<Integer> DRAWS =
      of(
          Stage.SAMPLING,
          Kind.WHOLE,
          "draws",
          "N",
          "Draws per chain (default: 1,000, and more until converged).",
          new Range(10, 100_000),
          Trait.POWER);
  public static final Option<Long> SEED =
      of(
          Stage.SAMPLING,
          Kind.SEED,
          "seed",
          "N",
          SamplerSettings.DEFAULT.seed(),
          "The seed for all random numbers.",
          Trait.POWER);
  public static final Option<Integer> THREADS =
      of(
          Stage.SAMPLING,
          Kind.WHOLE,
          "threads",
          "N",
          "Threads to use (default: all cores). No result depends on it.",
          Range.atLeast(1),
          Trait.DRAW_INDEPENDENT,
          Trait.NOT_STORED);

  public static final Option<Boolean> BF_UNIT =
      of(
          Stage.REPORT,
          Kind.FLAG,
          "bf-unit",
          "",
          "Show Bayes factors under the published N(0, 1) convention in the report.",
          Trait.DRAW_INDEPENDENT,
          Trait.POWER);

  public static final Option<List<String>> REPORT_LEVELS =
      of(
          Stage.REPORT,
          Kind.REPEATED,
          "report-levels",
          "factor=a,b",
          "The order of a factor's levels in the report alone. Repeatable.",
          Trait.DRAW_INDEPENDENT);
  public static final Option<Boolean> SIMULATED =
      of(
          Stage.REPORT,
          Kind.FLAG,
          "simulated",
          "",
          "State in the report that the data are simulated.",
          Trait.DRAW_INDEPENDENT);

  private final Stage stage;
  private final Kind kind;
  private final String name;
  private final String label;
  private final @Nullable T defaultValue;
  private final String help;
  private final List<Attribute> attributes;

  private Option(
      Stage stage,
      Kind kind,
      String name,
      String label,
      @Nullable T defaultValue,
      String help,
      Attribute... attributes) {
    this.stage = stage;
    this.kind = kind;
    this.name = name;
    this.label = label;
    this.defaultValue = defaultValue;
    this.help = help;
    this.attributes = List.of(attributes);
  }

  private static <T> Option<T> of(
      Stage stage, Kind kind, String name, String label, String help, Attribute... attributes) {
    return of(stage, kind, name, label, null, help, attributes);
  }

  private static <T> Option<T> of(
      Stage stage,
      Kind kind,
      String name,
      String label,
      @Nullable T defaultValue,
      String help,
      Attribute... attributes) {
    Option<T> option = new Option<>(stage, kind, name, label, defaultValue, help, attributes);
    ALL.add(option);
    return option;
  }

  public static List<Option<?>> all() {
    return Collections.unmodifiableList(ALL);
  }

  /**
   * Returns the options that have {@code trait}, in declaration order.
   *
   * @hidden
   */
  public static List<Option<?>> listWithTrait(Trait trait) {
    return ALL.stream().filter(option -> option.hasTrait(trait)).toList();
  }

  /** Returns the option of this name, such as {@code min-iki}. */
  public static Option<?> named(String name) {
    String normalisedName = name.toLowerCase(Locale.ROOT).replace('_', '-');
    for (Option<?> option : ALL) {
      if (option.name.equals(normalisedName)) {
        return option;
      }
    }
    throw new InputException(
        "There is no setting '%s'. %s"
            .formatted(
                name, NameSuggester.suggestName(name, ALL.stream().map(Option::name).toList())));
  }

  public Stage stage() {
    return stage;
  }

  public Kind kind() {
    return kind;
  }

  public String name() {
    return name;
  }

  /** Returns the placeholder for the value in help text, such as {@code FILE}. */
  public String label() {
    return label;
  }

  /** Returns the help text, including the default value. */
  public String help() {
    return defaultValue == null ? help : help + " Default: " + formatValue(defaultValue) + ".";
  }

  /**
   * Whether this option has {@code trait}.
   *
   * @hidden
   */
  public boolean hasTrait(Trait trait) {
    return attributes.contains(trait);
  }

  /**
   * Returns the valid values, or an empty list if they are not enumerated.
   *
   * @hidden
   */
  public List<String> getChoices() {
    return attributes.stream()
        .flatMap(attribute ->
            attribute instanceof Choices choices ? choices.values().stream() : Stream.empty())
        .toList();
  }

  /** Throws an input error if {@code value} violates a constraint of this option. */
  void validateValue(T value) {
    if (value instanceof Double ms && !(ms >= 0 && Double.isFinite(ms))) {
      throw new InputException(this + " must be a time in ms, 0 or more, not " + ms + ".");
    }
    for (Attribute attribute : attributes) {
      switch (attribute) {
        case Range range -> requireInRange(range, (Integer) value);
        case Choices choices -> requireChoice(choices, (String) value);
        case Trait _ -> {}
      }
    }
  }

  private void requireInRange(Range range, int value) {
    if (value < range.min() || value > range.max()) {
      String limit = value < range.min() ? "at least " + range.min() : "at most " + range.max();
      throw new InputException(this + " must be " + limit + ", not " + value + ".");
    }
  }

  private void requireChoice(Choices choices, String value) {
    if (choices.validator() != null) {
      choices.validator().accept(value);
    } else if (!choices.values().contains(value)) {
      throw new InputException(
          "%s must be %s, not '%s'.".formatted(this, String.join(" or ", choices.values()), value));
    }
  }

  @SuppressWarnings("unchecked") // The kind fixes the type.
  @Nullable T getDefaultValue() {
    return switch (kind) {
      case FLAG -> (T) (Object) false;
      case LIST, REPEATED, FILES -> (T) List.of();
      default -> defaultValue;
    };
  }

  /** Parses a value from command-line syntax. Only list kinds accept more than one string. */
  @SuppressWarnings("unchecked") // The kind fixes the type.
  T parseValue(List<String> texts) {
    if (kind == Kind.LIST || kind == Kind.REPEATED) {
      return (T)
          (kind == Kind.LIST ? CommaList.parseItems(String.join(",", texts)) : List.copyOf(texts));
    }
    if (kind == Kind.FILES) {
      return (T) texts.stream().map(LanguageFile::parseOptionValue).toList();
    }
    if (texts.size() != 1) {
      throw new InputException(this + " takes one value, but has " + texts.size() + ".");
    }
    String text = texts.getFirst();
    try {
      return (T)
          switch (kind) {
            case FLAG -> parseFlag(text);
            case PATH -> Path.of(text);
            case WHOLE -> Integer.valueOf(text.strip());
            case SEED -> Long.valueOf(text.strip());
            case NUMBER -> (Object) new BigDecimal(text.strip()).doubleValue();
            default -> text;
          };
    } catch (IllegalArgumentException e) {
      String expected =
          switch (kind) {
            case FLAG -> "true or false";
            case PATH -> "a path";
            case NUMBER -> "a number, with a point for decimals and no thousands separator";
            default -> "an integer";
          };
      throw new InputException("%s needs %s, not '%s'.".formatted(this, expected, text), e);
    }
  }

  /**
   * Formats a single value in the syntax that {@link #parseValue} accepts.
   *
   * @hidden
   */
  public static String formatValue(Object value) {
    return value instanceof Double number ? NumberSyntax.formatPlain(number) : value.toString();
  }

  private static Boolean parseFlag(String text) {
    if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
      throw new IllegalArgumentException(text);
    }
    return Boolean.valueOf(text);
  }

  @Override
  public String toString() {
    return "--" + name;
  }

  private static void requireCharset(String name) {
    try {
      var _ = Charset.forName(name);
    } catch (IllegalArgumentException e) {
      throw new InputException(
          "--encoding: there is no encoding '%s'. Use a name such as windows-1250 (Central European), windows-1251 (Cyrillic) or MacRoman."
              .formatted(name),
          e);
    }
  }
}

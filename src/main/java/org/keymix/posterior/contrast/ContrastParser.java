package org.keymix.posterior.contrast;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.keymix.run.InputException;
import org.keymix.util.CaretFormatter;

/**
 * Parses a custom contrast, such as {@code cost = (L2:before word + L2:within word) / 2 - L1}.
 * Levels may contain spaces, hyphens and digits, so they are tokenised by longest match against the
 * known levels.
 */
final class ContrastParser {
  private static final int MAX_LENGTH = 100_000;
  private static final int MAX_NESTING_DEPTH = 50;
  private static final Pattern NUMBER = Pattern.compile("(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?");
  private static final Pattern PARAMETER = Pattern.compile("([\\p{L}_][^\\[\\]\\s*/+-]*)\\s*\\[");
  private static final String DELIMITERS = "+-−–*/():[]=";

  /** A level name; {@code factor} is empty unless the expression specifies it. */
  record LevelReference(String factor, String name) {}

  /**
   * A weight on the mean of the cells that have {@code levels}, which is empty for a numeric
   * constant.
   */
  record WeightedLevels(double weight, String parameter, List<LevelReference> levels) {}

  record ParsedContrast(String name, List<WeightedLevels> terms) {}

  private final String text;
  private final FactorLevelIndex levels;
  private final List<String> levelNames = new ArrayList<>();
  private int position;
  private int depth;
  private String parameter = "";

  private ContrastParser(String text, FactorLevelIndex levels) {
    this.text = text;
    this.levels = levels;
    levels.getFactors().forEach(factor -> levelNames.addAll(levels.getLevels(factor)));
  }

  static ParsedContrast parseContrast(String text, FactorLevelIndex levels) {
    if (text.length() > MAX_LENGTH) {
      throw new InputException(
          "The contrast has "
              + text.length()
              + " characters, above the maximum of "
              + MAX_LENGTH
              + ".");
    }
    return new ContrastParser(text, levels).parseDefinition();
  }

  private ParsedContrast parseDefinition() {
    int equalsIndex = text.indexOf('=');
    if (equalsIndex < 0 || text.substring(0, equalsIndex).isBlank()) {
      throw createParseError("it has no name. Write it as 'name = L1 - L2'");
    }
    position = equalsIndex + 1;
    List<WeightedLevels> terms = parseSum();
    if (!isAtEnd()) {
      throw createParseError("expected +, -, * or / " + describePosition());
    }
    if (terms.stream().anyMatch(term -> term.levels().isEmpty())) {
      throw createDefinitionError("a number can only multiply or divide levels, as in '0.5 * L1'");
    }
    if (terms.stream().anyMatch(term -> !(Math.abs(term.weight()) < 1e12))) {
      throw createDefinitionError("it divides by zero, or has a weight of 1e12 or more");
    }
    return new ParsedContrast(text.substring(0, equalsIndex).strip(), terms);
  }

  private List<WeightedLevels> parseSum() {
    if (++depth > MAX_NESTING_DEPTH) {
      throw createParseError(
          "its brackets exceed the maximum nesting depth of " + MAX_NESTING_DEPTH);
    }
    List<WeightedLevels> terms = new ArrayList<>();
    do {
      boolean negative =
          !(terms.isEmpty() && !matchLongestName(levelNames).isEmpty()) && consumeAnyOf("-−–");
      if (!negative) {
        consumeAnyOf("+");
      }
      terms.addAll(scaleWeights(parseProduct(), negative ? -1 : 1));
    } while (peekAnyOf("+-−–"));
    depth--;
    return terms;
  }

  private List<WeightedLevels> parseProduct() {
    List<WeightedLevels> terms = parseOperand(false);
    while (peekAnyOf("*/")) {
      boolean divide = text.charAt(position++) == '/';
      List<WeightedLevels> right = parseOperand(divide || !isNumber(terms));
      if (isNumber(right)) {
        terms = scaleWeights(terms, divide ? 1 / sumWeights(right) : sumWeights(right));
      } else if (isNumber(terms) && !divide) {
        terms = scaleWeights(right, sumWeights(terms));
      } else {
        throw createParseError("levels can be multiplied or divided only by numbers");
      }
    }
    return terms;
  }

  private List<WeightedLevels> parseOperand(boolean numberExpected) {
    String level = matchLongestName(levelNames);
    Matcher numberMatcher = NUMBER.matcher(text).region(position, text.length());
    if (numberMatcher.lookingAt() && numberMatcher.group().length() >= level.length()) {
      int start = position;
      position = numberMatcher.end();
      // A level may be named 1 or 2. Such a token is a number only as a multiplier or divisor.
      if (level.isEmpty() || numberExpected || peekAnyOf("*/")) {
        return List.of(
            new WeightedLevels(Double.parseDouble(numberMatcher.group()), "", List.of()));
      }
      position = start;
    }
    if (level.isEmpty() && consumeAnyOf("(")) {
      return parseBracketedSum(")");
    }
    Matcher parameterMatcher = PARAMETER.matcher(text).region(position, text.length());
    if (parameter.isEmpty()
        && parameterMatcher.lookingAt()
        && parameterMatcher.end() - position > level.length()) {
      position = parameterMatcher.end();
      parameter = parameterMatcher.group(1).toLowerCase(Locale.ROOT);
      List<WeightedLevels> terms = parseBracketedSum("]");
      parameter = "";
      return terms;
    }
    List<LevelReference> cell = new ArrayList<>();
    do {
      cell.add(parseLevel());
    } while (consumeAnyOf(":"));
    return List.of(new WeightedLevels(1, parameter, cell));
  }

  private List<WeightedLevels> parseBracketedSum(String closingBracket) {
    List<WeightedLevels> terms = parseSum();
    if (!consumeAnyOf(closingBracket)) {
      throw createParseError("expected " + closingBracket + " " + describePosition());
    }
    return terms;
  }

  private LevelReference parseLevel() {
    String factor = matchLongestName(levels.getFactors());
    int start = position;
    position += factor.length();
    if (factor.isEmpty() || !consumeAnyOf("=")) {
      factor = "";
      position = start;
    }
    List<String> candidateLevels = factor.isEmpty() ? levelNames : levels.getLevels(factor);
    boolean quoted = matchLongestName(candidateLevels).isEmpty() && consumeAnyOf("\"'`");
    int end = quoted ? text.indexOf(text.charAt(position - 1), position) : -1;
    String name = end < 0 ? matchLongestName(candidateLevels) : text.substring(position, end);
    if (!candidateLevels.contains(name) || (quoted && end < 0)) {
      String levelList = candidateLevels.isEmpty() ? "none" : String.join(", ", candidateLevels);
      throw createParseError(
          "expected a level " + describePosition() + ". The levels are: " + levelList);
    }
    position += name.length() + (quoted ? 1 : 0);
    return new LevelReference(factor, name);
  }

  /**
   * Returns the longest of {@code names} that matches a complete token at {@code position},
   * ignoring case, or an empty string.
   */
  private String matchLongestName(List<String> names) {
    String longestMatch = "";
    for (int i = 0; !isAtEnd() && i < names.size(); i++) {
      String name = names.get(i);
      int end = position + name.length();
      boolean isPreferred =
          name.length() > longestMatch.length()
              || (name.length() == longestMatch.length() && text.startsWith(name, position));
      if (isPreferred
          && text.regionMatches(true, position, name, 0, name.length())
          && (end == text.length()
              || Character.isWhitespace(text.charAt(end))
              || DELIMITERS.indexOf(text.charAt(end)) >= 0)) {
        longestMatch = name;
      }
    }
    return longestMatch;
  }

  private boolean isAtEnd() {
    while (position < text.length() && Character.isWhitespace(text.charAt(position))) {
      position++;
    }
    return position == text.length();
  }

  private boolean peekAnyOf(String characters) {
    return !isAtEnd() && characters.indexOf(text.charAt(position)) >= 0;
  }

  private boolean consumeAnyOf(String characters) {
    boolean matched = peekAnyOf(characters);
    position += matched ? 1 : 0;
    return matched;
  }

  private static boolean isNumber(List<WeightedLevels> terms) {
    return terms.stream().allMatch(term -> term.levels().isEmpty());
  }

  private static double sumWeights(List<WeightedLevels> terms) {
    return terms.stream().mapToDouble(WeightedLevels::weight).sum();
  }

  private static List<WeightedLevels> scaleWeights(List<WeightedLevels> terms, double factor) {
    return terms.stream()
        .map(term -> new WeightedLevels(term.weight() * factor, term.parameter(), term.levels()))
        .toList();
  }

  private String describePosition() {
    return isAtEnd() ? "at its end" : "at '" + text.substring(position) + "'";
  }

  private InputException createParseError(String cause) {
    return new InputException(
        formatCause(cause) + CaretFormatter.formatMarkedText(text, position, 1));
  }

  /** Creates an error that has no single position. */
  private InputException createDefinitionError(String cause) {
    return new InputException(formatCause(cause));
  }

  private String formatCause(String cause) {
    return "Cannot read the contrast '" + text + "': " + cause + ".";
  }
}

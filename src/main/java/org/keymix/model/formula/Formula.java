package org.keymix.model.formula;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.keymix.run.InputException;
import org.keymix.util.CaretFormatter;

/**
 * A formula in the notation of lme4 and brms, with products and nestings expanded.
 *
 * @param target the left side: a response or a quantity
 * @param trials the column in {@code trials()}, or empty
 */
public record Formula(
    String text,
    String target,
    String trials,
    FormulaTerms fixedTerms,
    List<GroupTermSpec> groupTerms) {
  /** The keyword for the full crossing of the design's factors. */
  public static final String CELL = "cell";

  private static final Pattern FUNCTION_CALL = Pattern.compile("(log|scale|poly|ns)\\(.*\\)");

  /**
   * One column of {@code poly(x, size)} or {@code ns(x, size)}.
   *
   * @param index from 0 to {@code size} - 1
   */
  public record BasisColumn(String function, int size, int index) {}

  /** A column, with the functions applied to it, innermost first, and then any basis expansion. */
  public record FormulaVariable(
      String column, List<String> functions, @Nullable BasisColumn basis) {
    /** Returns the name in output: {@code log(x)}, or {@code poly(x,2)1} for a basis column. */
    public String formatLabel() {
      return formatCalls(column) + (basis == null ? "" : String.valueOf(basis.index + 1));
    }

    /** Returns the formula text, which for a basis column stands for the entire basis. */
    public String formatTerm() {
      return formatCalls(quoteName(column));
    }

    public boolean isUntransformed() {
      return functions.isEmpty() && basis == null;
    }

    private String formatCalls(String argument) {
      String text = argument;
      for (String function : functions) {
        text = function + "(" + text + ")";
      }
      return basis == null ? text : basis.function + "(" + text + "," + basis.size + ")";
    }
  }

  /** A sum of interactions. */
  public record FormulaTerms(boolean intercept, List<Set<FormulaVariable>> products) {}

  /** One {@code (terms | group)}; the group is the crossing of its columns. */
  public record GroupTermSpec(FormulaTerms terms, List<String> group, boolean correlated) {}

  public static Formula parseFormula(String text) {
    return new FormulaParser(text).parseFormula();
  }

  /**
   * Parses a value of --covariate: a column name, or a function call such as {@code log(x)}. For a
   * basis, returns its first column.
   */
  public static FormulaVariable parseCovariate(String text) {
    return FUNCTION_CALL.matcher(text).matches()
        ? new FormulaParser(text).parseSingleVariable()
        : new FormulaVariable(text, List.of(), null);
  }

  /** Encloses {@code name} in backticks unless it is a valid identifier. */
  public static String quoteName(String name) {
    return FormulaParser.isIdentifier(name) ? name : "`" + name + "`";
  }

  /**
   * Returns the names on the right-hand side in order of appearance, with the grouping columns
   * last.
   */
  public Set<String> getColumnNames() {
    List<Set<FormulaVariable>> products = new ArrayList<>(fixedTerms.products);
    groupTerms.forEach(term -> products.addAll(term.terms.products));
    Set<String> columns = new LinkedHashSet<>();
    products.forEach(product -> product.forEach(variable -> columns.add(variable.column)));
    columns.addAll(getGroupingColumnNames());
    return columns;
  }

  public Set<String> getGroupingColumnNames() {
    Set<String> columns = new LinkedHashSet<>();
    groupTerms.forEach(term -> columns.addAll(term.group));
    return columns;
  }

  /**
   * Creates an error that underlines the first occurrence of {@code name}, or the entire formula if
   * there is none.
   */
  public InputException createError(String name, String message) {
    Matcher matcher =
        Pattern.compile("(?<![\\p{L}\\w.])" + Pattern.quote(name) + "(?![\\p{L}\\w.])")
            .matcher(text);
    return matcher.find()
        ? createError(text, matcher.start(), name.length(), message)
        : new InputException("In the formula\n  " + text + "\n" + message);
  }

  static InputException createError(String text, int start, int length, String message) {
    return new InputException(
        "In the formula" + CaretFormatter.formatMarkedText(text, start, length) + "\n" + message);
  }
}

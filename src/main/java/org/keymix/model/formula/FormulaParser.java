package org.keymix.model.formula;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.keymix.model.formula.Formula.FormulaTerms;
import org.keymix.model.formula.Formula.FormulaVariable;
import org.keymix.model.formula.Formula.GroupTermSpec;
import org.keymix.run.InputException;

/**
 * A recursive-descent formula parser. As in R, the operator precedence is ':', then '*', then '+'.
 */
final class FormulaParser {
  private static final int MAX_LENGTH = 2000;
  private static final int MAX_DEPTH = 10;
  private static final int MAX_TERMS = 256;
  private static final int MAX_BASIS_SIZE = 9;

  private final String text;
  private final List<GroupTermSpec> groupTerms = new ArrayList<>();
  private int position;
  private String example = "iki ~ cell + (1 | participant)";
  private int depth;

  FormulaParser(String text) {
    if (text.length() > MAX_LENGTH) {
      throw new InputException(
          "The formula has %d characters, above the maximum of %d."
              .formatted(text.length(), MAX_LENGTH));
    }
    this.text = text.strip();
  }

  static boolean isIdentifier(String name) {
    return !name.isEmpty()
        && Character.isLetter(name.charAt(0))
        && name.chars().allMatch(FormulaParser::isIdentifierPart);
  }

  private static boolean isIdentifierPart(int c) {
    return Character.isLetterOrDigit(c) || c == '_' || c == '.';
  }

  Formula parseFormula() {
    String target = parseName();
    String trials = "";
    if (consumeToken("|")) {
      expectToken("trials");
      expectToken("(");
      trials = parseName();
      expectToken(")");
    }
    expectToken("~");
    FormulaTerms fixed = parseSum();
    if (position < text.length()) {
      throw createError(
          "Terms are joined by +, * or :, and group terms look like (1 | participant).");
    }
    return new Formula(text, target, trials, fixed, List.copyOf(groupTerms));
  }

  private FormulaTerms parseSum() {
    boolean intercept = true;
    Set<Set<FormulaVariable>> products = new LinkedHashSet<>();
    do {
      if (consumeToken("-")) {
        if (!consumeDigit('1')) {
          throw createError("Only the intercept can be removed, with - 1. List the terms to keep.");
        }
        intercept = false;
      } else if (consumeDigit('0')) {
        intercept = false;
      } else if (!consumeDigit('1') && !tryParseGroupTerm()) {
        products.addAll(parseProduct());
        checkTermCount(products);
      }
    } while (consumeToken("+") || peekToken("-"));
    return new FormulaTerms(intercept, List.copyOf(products));
  }

  /**
   * Parses {@code (terms | group)} if it starts at {@code position}, and returns whether it did.
   */
  private boolean tryParseGroupTerm() {
    if (depth > 0 || !peekToken("(") || !hasBarInParentheses()) {
      return false;
    }
    openParenthesis();
    FormulaTerms terms = parseSum();
    boolean correlated = !consumeToken("||");
    if (correlated) {
      expectToken("|");
    }
    if (!terms.intercept() && terms.products().isEmpty()) {
      throw createError("This group term is empty. Write 1 before the bar for an intercept.");
    }
    Set<String> group = new LinkedHashSet<>();
    do {
      do {
        group.add(parseName());
      } while (consumeToken(":"));
      groupTerms.add(new GroupTermSpec(terms, List.copyOf(group), correlated));
    } while (consumeToken("/"));
    closeParenthesis();
    return true;
  }

  private boolean hasBarInParentheses() {
    int openCount = 0;
    boolean quoted = false;
    for (int i = position; i < text.length(); i++) {
      char c = text.charAt(i);
      quoted ^= c == '`';
      openCount += quoted ? 0 : c == '(' ? 1 : c == ')' ? -1 : 0;
      if (openCount == 0 || (c == '|' && !quoted)) {
        return openCount == 1;
      }
    }
    return false;
  }

  private Set<Set<FormulaVariable>> parseProduct() {
    Set<Set<FormulaVariable>> terms = parseInteraction();
    while (consumeToken("*")) {
      Set<Set<FormulaVariable>> right = parseInteraction();
      Set<Set<FormulaVariable>> interactions = crossTerms(terms, right);
      terms.addAll(right);
      terms.addAll(interactions);
      checkTermCount(terms);
    }
    return terms;
  }

  private Set<Set<FormulaVariable>> parseInteraction() {
    Set<Set<FormulaVariable>> terms = parseAtom();
    while (consumeToken(":")) {
      terms = crossTerms(terms, parseAtom());
    }
    return terms;
  }

  private Set<Set<FormulaVariable>> crossTerms(
      Set<Set<FormulaVariable>> left, Set<Set<FormulaVariable>> right) {
    Set<Set<FormulaVariable>> crossed = new LinkedHashSet<>();
    for (Set<FormulaVariable> a : left) {
      for (Set<FormulaVariable> b : right) {
        Set<FormulaVariable> union = new LinkedHashSet<>(a);
        union.addAll(b);
        crossed.add(union);
      }
      checkTermCount(crossed);
    }
    return crossed;
  }

  private Set<Set<FormulaVariable>> parseAtom() {
    if (!peekToken("(")) {
      Set<Set<FormulaVariable>> terms = new LinkedHashSet<>();
      parseVariableOrBasis().forEach(variable -> terms.add(Set.of(variable)));
      return terms;
    }
    openParenthesis();
    FormulaTerms inner = parseSum();
    if (!inner.intercept() || inner.products().isEmpty()) {
      throw createError(
          "Write 0 and 1 outside these parentheses, or add a group: (1 | participant).");
    }
    closeParenthesis();
    return new LinkedHashSet<>(inner.products());
  }

  FormulaVariable parseSingleVariable() {
    example = "--covariate 'log(frequency)'";
    FormulaVariable variable = parseVariableOrBasis().getFirst();
    if (position < text.length()) {
      throw createError(
          "A covariate is one column, or one function of it. Use --formula for other terms.");
    }
    return variable;
  }

  /** Returns one variable, or one per column of poly() or ns(). */
  private List<FormulaVariable> parseVariableOrBasis() {
    int start = position;
    String function = parseName();
    if (!peekToken("(") || !(function.equals("poly") || function.equals("ns"))) {
      position = start;
      return List.of(parseVariable());
    }
    openParenthesis();
    FormulaVariable inner = parseVariable();
    int size = parseBasisSize(function);
    closeParenthesis();
    return IntStream.range(0, size)
        .mapToObj(index ->
            new FormulaVariable(
                inner.column(), inner.functions(), new Formula.BasisColumn(function, size, index)))
        .toList();
  }

  private int parseBasisSize(String function) {
    if (consumeToken(",")) {
      if (consumeToken(function.equals("poly") ? "degree" : "df")) {
        expectToken("=");
      }
      for (int size = 1; size <= MAX_BASIS_SIZE; size++) {
        if (consumeDigit(Character.forDigit(size, 10))) {
          return size;
        }
      }
    }
    throw createError(
        "%s() needs a column and a number of terms from 1 to %d, as in %s(age, 3)."
            .formatted(function, MAX_BASIS_SIZE, function));
  }

  private FormulaVariable parseVariable() {
    String name = parseName();
    int end = position;
    if (!peekToken("(")) {
      return new FormulaVariable(name, List.of(), null);
    }
    if (!name.equals("log") && !name.equals("scale")) {
      throw Formula.createError(
          text,
          end - name.length(),
          name.length(),
          "There is no function '%s' here. Use log() or scale(), either within poly() or ns(), or add a column to the data."
              .formatted(name));
    }
    openParenthesis();
    FormulaVariable inner = parseVariable();
    closeParenthesis();
    List<String> functions = new ArrayList<>(inner.functions());
    functions.add(name);
    return new FormulaVariable(inner.column(), List.copyOf(functions), null);
  }

  private String parseName() {
    if (consumeToken("`")) {
      int end = text.indexOf('`', position);
      if (end <= position) {
        throw createError("A name in backticks must be non-empty and have a closing backtick.");
      }
      String name = text.substring(position, end);
      position = end + 1;
      return name;
    }
    int start = position;
    if (start == text.length() || !Character.isLetter(text.charAt(start))) {
      throw createError(
          "A column name is expected here. Enclose a name with special characters in backticks: `my column`.");
    }
    while (position < text.length() && isIdentifierPart(text.charAt(position))) {
      position++;
    }
    return text.substring(start, position);
  }

  private void openParenthesis() {
    if (++depth > MAX_DEPTH) {
      throw createError("Parentheses may nest at most %d deep.".formatted(MAX_DEPTH));
    }
    expectToken("(");
  }

  private void closeParenthesis() {
    expectToken(")");
    depth--;
  }

  private void checkTermCount(Set<Set<FormulaVariable>> terms) {
    if (terms.size() > MAX_TERMS) {
      throw createError("A formula may expand to at most %d terms.".formatted(MAX_TERMS));
    }
  }

  private boolean consumeDigit(char digit) {
    return peekToken(String.valueOf(digit))
        && (position + 1 == text.length() || !isIdentifierPart(text.charAt(position + 1)))
        && consumeToken(String.valueOf(digit));
  }

  private boolean peekToken(String token) {
    while (position < text.length() && Character.isWhitespace(text.charAt(position))) {
      position++;
    }
    return text.startsWith(token, position);
  }

  private boolean consumeToken(String token) {
    boolean found = peekToken(token);
    position += found ? token.length() : 0;
    return found;
  }

  private void expectToken(String token) {
    if (!consumeToken(token)) {
      throw createError("'%s' is expected here, as in: %s.".formatted(token, example));
    }
  }

  private InputException createError(String message) {
    return Formula.createError(text, position, 1, message);
  }
}

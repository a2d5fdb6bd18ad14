package org.keymix.model.formula;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.keymix.run.InputException;

class FormulaTest {
  private static Set<Set<String>> parseTerms(String rightSide) {
    return Formula.parseFormula("y ~ " + rightSide).fixedTerms().products().stream()
        .map(product ->
            product.stream().map(Formula.FormulaVariable::formatLabel).collect(Collectors.toSet()))
        .collect(Collectors.toSet());
  }

  @Example
  void expandsTermsLikeR() {
    assertThat(parseTerms("a * b:c + log(scale(x))"))
        .containsExactlyInAnyOrder(
            Set.of("a"), Set.of("b", "c"), Set.of("a", "b", "c"), Set.of("log(scale(x))"));
    assertThat(Formula.parseFormula("y ~ a - 1").fixedTerms().intercept()).isFalse();
    assertThat(Formula.parseFormula("y ~ 0 + a").fixedTerms().intercept()).isFalse();
  }

  @Example
  void parsesTrialsAndGroupTerms() {
    Formula formula = Formula.parseFormula("edits|trials(`all keys`)~(1|school/pupil)+(a||word:b)");
    assertThat(formula.trials()).isEqualTo("all keys");
    assertThat(formula.groupTerms())
        .extracting(Formula.GroupTermSpec::group)
        .containsExactly(List.of("school"), List.of("school", "pupil"), List.of("word", "b"));
    assertThat(formula.groupTerms())
        .extracting(Formula.GroupTermSpec::correlated)
        .containsExactly(true, true, false);
  }

  @Example
  void syntaxErrorUnderlinesInvalidToken() {
    assertThatThrownBy(() -> Formula.parseFormula("iki ~ cell + sqrt(age)"))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(
            "\n  iki ~ cell + sqrt(age)\n               ^^^^\nThere is no function 'sqrt'");
  }

  @Example
  void rejectsExcessiveDepthAndTermCount() {
    assertThatThrownBy(() -> parseTerms("(".repeat(50) + "a" + ")".repeat(50)))
        .hasMessageContaining("at most 10 deep");
    assertThatThrownBy(
            () -> parseTerms(String.join("*", "abcdefghijklmnopqrstuvwxyz".split("", -1)) + "z"))
        .hasMessageContaining("at most 256 terms");
  }

  @Provide
  Arbitrary<String> generateExpressions() {
    Arbitrary<String> names = Arbitraries.of("a", "b", "språk", "log(x)", "`two words`");
    return Arbitraries.recursive(
        () -> names,
        inner ->
            inner.flatMap(left ->
                Arbitraries.of(" + ", ":", " * ")
                    .flatMap(operator -> names.map(right -> "(" + left + operator + right + ")"))),
        0,
        5);
  }

  @Property(seed = "1", tries = 300)
  void operatorsSatisfyAlgebraicIdentities(
      @ForAll("generateExpressions") String a,
      @ForAll("generateExpressions") String b,
      @ForAll("generateExpressions") String c) {
    assertThat(parseTerms(a + "*" + b)).isEqualTo(parseTerms(a + "+" + b + "+" + b + ":" + a));
    assertThat(parseTerms("(" + a + "+" + b + "):" + c))
        .isEqualTo(parseTerms(a + ":" + c + " + " + b + " : " + c));
    assertThat(parseTerms(a + "+" + a)).isEqualTo(parseTerms(a));
  }

  @Provide
  Arbitrary<String> generateTokenSequences() {
    return Arbitraries.of(
            "a", "log", "trials", "~", "(", ")", "|", "+", "-", "*", ":", "/", "0", "1", "`", " ",
            "%")
        .list()
        .ofMaxSize(12)
        .map(tokens -> "y ~ " + String.join("", tokens));
  }

  @Property(seed = "2", tries = 3000)
  void arbitraryInputParsesOrFailsWithErrorPosition(@ForAll("generateTokenSequences") String text) {
    try {
      assertThat(Formula.parseFormula(text).target()).isEqualTo("y");
    } catch (InputException error) {
      assertThat(error).hasMessageContaining(text.strip()).hasMessageContaining("^");
    }
  }
}

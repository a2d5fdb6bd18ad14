package org.keymix.model.design;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.keymix.model.SyntheticIntervalData.createSpec;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.keymix.math.Vectors;
import org.keymix.model.Cell;
import org.keymix.model.FixedEffect;
import org.keymix.model.ModelSpec;
import org.keymix.model.Parameter;
import org.keymix.model.Preset;
import org.keymix.model.Prior;
import org.keymix.model.SyntheticIntervalData;
import org.keymix.run.InputException;
import org.keymix.run.Seeds;
import org.keymix.table.Table;

class ModelTest {
  private static final Table DATA = SyntheticIntervalData.simulateTable(6, 10, 1);

  private static List<String> listParameterNames(ModelSpec spec, Table data) {
    return Model.compileModel(spec, data).getParameters().stream()
        .map(Parameter::toString)
        .toList();
  }

  @Test
  void maximalModelHasEachErrorStratumOnce() {
    assertThat(Model.compileModel(createSpec(Preset.MIXTURE_MAXIMAL), DATA).getFormulas())
        .contains(
            "delta ~ cell + (1 | participant) + (1 | participant:language) + (1 | participant:location) + (1 | participant:cell)");
    Table betweenSubjectsData =
        SyntheticIntervalData.simulateTable(
            6,
            (participant, cell) -> participant % 2 == cell / 2 ? 10 : 0,
            SyntheticIntervalData.GeneratingParameters.DEFAULT,
            1);
    assertThat(listParameterNames(createSpec(Preset.MIXTURE_MAXIMAL), betweenSubjectsData))
        .filteredOn(name -> name.startsWith("sd_theta"))
        .containsExactly("sd_theta[participant]", "sd_theta[participant:location]");
  }

  @Test
  void singleParticipantHasNoParticipantEffects() {
    Model model =
        Model.compileModel(
            createSpec(Preset.MIXTURE_MAXIMAL), SyntheticIntervalData.simulateTable(1, 30, 1));
    assertThat(model.getFormulas()).contains("iki ~ cell", "theta ~ cell");
    assertThat(model.getParticipants()).isEmpty();
    assertThat(model.getNotes()).singleElement().asString().contains("participant effects");
  }

  @Test
  void equivalentFullCrossingsCompileToCellMeans() {
    for (String formula :
        List.of("iki ~ location * language", "iki ~ 0 + language:location", "iki ~ cell")) {
      FixedEffect beta =
          Model.compileModel(createSpec(Preset.LOGNORMAL, formula), DATA)
              .getFixedEffects()
              .getFirst();
      assertThat(beta.cells())
          .extracting(Cell::label)
          .containsExactly("L1:before word", "L1:within word", "L2:before word", "L2:within word");
      assertThat(beta.priors()).containsOnly(Prior.ofNormal(5, 1)).hasSize(4);
    }
  }

  @Test
  void additiveFactorLevelsHaveEqualPriors() {
    double[][] weights =
        Model.compileModel(createSpec(Preset.LOGNORMAL, "iki ~ language + bigram"), DATA)
            .getFixedEffects()
            .getFirst()
            .weights();
    for (int bigram = 1; bigram < 7; bigram++) {
      double[] difference = new double[weights[0].length];
      Vectors.addScaled(weights[bigram], -1, weights[bigram - 1], difference);
      assertThat(Vectors.computeDotProduct(difference, difference)).isCloseTo(2, within(1e-12));
      assertThat(Vectors.computeDotProduct(weights[bigram], weights[bigram]))
          .isCloseTo(1 + 1.0 / 2 + 6.0 / 7, within(1e-12));
    }
  }

  @Test
  void notesListEmptyCells() {
    Table data =
        SyntheticIntervalData.simulateTable(
            4,
            (participant, cell) -> cell == 2 ? 0 : 5,
            SyntheticIntervalData.GeneratingParameters.DEFAULT,
            1);
    assertThat(Model.compileModel(createSpec(Preset.MIXTURE), data).getNotes())
        .containsExactly("These cells have no data and are excluded: L2:before word.");
  }

  @Test
  void fluentOnlyCellsHaveNoSecondComponent() {
    assertThat(
            listParameterNames(
                createSpec(Preset.MIXTURE).withFluentOnly(List.of("within word")), DATA))
        .filteredOn(name -> name.contains("within word"))
        .containsExactly("beta[L1:within word]", "beta[L2:within word]", "sigma[within word]");
  }

  @Test
  void mostSpecificPriorTakesPrecedence() {
    Model model =
        Model.compileModel(
            createSpec(Preset.MIXTURE)
                .withPriors(
                    List.of("beta ~ normal(5, 2)", "beta[L2:before word] ~ student_t(3, 6, 1)")),
            DATA);
    assertThat(model.getFixedEffects().getFirst().priors())
        .extracting(Prior::toString)
        .containsExactly("normal(5, 2)", "normal(5, 2)", "student_t(3, 6, 1)", "normal(5, 2)");
    assertThat(model.getPriors())
        .contains(
            "sd_theta ~ half_student_t(7, 0, 1)",
            "sd_beta ~ half_normal(0, 2.5)",
            "gap ~ half_normal(0, 1)");
  }

  @Test
  void priorCorrelationsHaveLkjVariance() {
    Model model =
        Model.compileModel(
            createSpec(Preset.LOGNORMAL, "iki ~ cell + (language + location | participant)"), DATA);
    int correlationIndex =
        model.getParameters().indexOf(new Parameter("cor_beta", "L2:within word"));
    var random = Seeds.createRandomStream(1, "prior", 0);
    double meanSquare = 0;
    for (int draw = 0; draw < 4000; draw++) {
      meanSquare += Math.pow(model.drawFromPrior(random)[correlationIndex], 2) / 4000;
    }
    // Under LKJ(eta) in d dimensions, each correlation has variance 1 / (2 eta + d - 1).
    assertThat(meanSquare).isCloseTo(1.0 / 6, within(0.01));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "iki ~ cell + frequncy; Did you mean 'frequency'?",
        "detla ~ 1; Did you mean 'delta'?",
        "shape ~ 1; nor a quantity of the model mixture",
        "iki ~ cell + log(language); is categorical",
        "iki ~ cell + log(edits); requires values above zero",
        "iki ~ participant + school; is collinear with the other terms",
        "iki ~ cell + frequency + scale(frequency); is collinear with the other terms",
        "iki ~ cell + (school | participant); never varies within a level of participant",
        "iki ~ cell + (1 | location); are confounded with the cell values",
        "iki ~ cell + (1 | participant) + (1 | school:participant); an earlier term",
        "iki ~ 0 + frequency; Keep the intercept",
        "iki | trials(total) ~ cell; --model binomial",
        "edits ~ cell; must be above zero",
        "language ~ cell; must be numeric"
      })
  void rejectsInvalidFormulaWithReason(String formula, String expectedMessage) {
    assertThatThrownBy(() -> Model.compileModel(createSpec(Preset.MIXTURE, formula), DATA))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(expectedMessage);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "bta ~ normal(5, 1); Did you mean 'beta'?",
        "beta ~ normal(5, 0); above zero",
        "beta ~ gamma(2, 1); can be negative",
        "beta ~ uniform(0, 1); Cannot read the prior",
        "normal(5, 1); needs a parameter"
      })
  void rejectsInvalidPriorWithReason(String prior, String expectedMessage) {
    assertThatThrownBy(
            () -> Model.compileModel(createSpec(Preset.MIXTURE).withPriors(List.of(prior)), DATA))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(expectedMessage);
  }
}

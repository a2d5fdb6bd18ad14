package org.keymix.model.design;

import java.util.Arrays;
import java.util.function.DoubleUnaryOperator;
import org.keymix.math.NaturalSpline;
import org.keymix.math.OrthogonalPolynomials;
import org.keymix.math.SampleStatistics;
import org.keymix.model.formula.Formula;
import org.keymix.model.formula.Formula.FormulaVariable;
import org.keymix.table.NumberSyntax;

/**
 * The function from a column's value to a centred covariate, with the constants of the fitted rows.
 *
 * @param sd the sample SD of the covariate over those rows
 */
record CovariateTransform(FormulaVariable variable, DoubleUnaryOperator function, double sd) {

  /**
   * Fits the functions of {@code variable} to {@code rowValues}; errors refer to {@code formula}.
   */
  static CovariateTransform fitTransform(
      Formula formula, FormulaVariable variable, double[] rowValues) {
    String name = variable.column();
    // Sorted, so that the sums do not depend on the row order. log() and scale() keep the order.
    double[] values = rowValues.clone();
    Arrays.sort(values);
    if (values[0] == values[values.length - 1]) {
      throw formula.createError(
          name, "'%s' is constant, so its slope cannot be estimated. Remove it.".formatted(name));
    }
    DoubleUnaryOperator function = DoubleUnaryOperator.identity();
    for (String functionName : variable.functions()) {
      if (functionName.equals("log") && values[0] <= 0) {
        throw formula.createError(
            name,
            "log() requires values above zero, but the minimum is %s. Add a constant to '%s' first."
                .formatted(NumberSyntax.formatPlain(values[0]), name));
      }
      DoubleUnaryOperator step =
          functionName.equals("log") ? Math::log : fitStandardisation(values);
      function = function.andThen(step);
      Arrays.setAll(values, row -> step.applyAsDouble(values[row]));
    }
    Formula.BasisColumn basis = variable.basis();
    if (basis != null) {
      DoubleUnaryOperator step = fitBasisColumn(formula, name, basis, values);
      function = function.andThen(step);
      Arrays.setAll(values, row -> step.applyAsDouble(values[row]));
    }
    double mean = SampleStatistics.computeMean(values);
    return new CovariateTransform(
        variable, function.andThen(x -> x - mean), SampleStatistics.computeSd(values));
  }

  private static DoubleUnaryOperator fitStandardisation(double[] values) {
    double mean = SampleStatistics.computeMean(values);
    double sd = SampleStatistics.computeSd(values);
    return x -> (x - mean) / sd;
  }

  private static DoubleUnaryOperator fitBasisColumn(
      Formula formula, String name, Formula.BasisColumn basis, double[] values) {
    boolean isPolynomial = basis.function().equals("poly");
    double[] points = isPolynomial ? values : NaturalSpline.computeKnots(values, basis.size());
    if (Arrays.stream(points).distinct().limit(basis.size() + 1L).count() <= basis.size()) {
      throw formula.createError(
          name,
          "%s() with %d terms needs %d distinct %s of '%s', and there are fewer. Use fewer terms."
              .formatted(
                  basis.function(),
                  basis.size(),
                  basis.size() + 1,
                  isPolynomial ? "values" : "quantiles",
                  name));
    }
    if (isPolynomial) {
      return OrthogonalPolynomials.fitPolynomial(values, basis.index() + 1);
    }
    NaturalSpline spline = new NaturalSpline(points);
    return x -> spline.evaluateColumn(basis.index(), x);
  }
}

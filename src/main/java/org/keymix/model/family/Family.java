package org.keymix.model.family;

import java.util.List;
import org.apache.commons.rng.UniformRandomProvider;

/** A likelihood whose named quantities each have a linear predictor, eta. */
public interface Family {
  /** Returns the quantities in the order of eta, with {@link Quantity#BETA} first. */
  List<Quantity> getQuantities();

  default List<String> getQuantityNames() {
    return getQuantities().stream().map(Quantity::name).toList();
  }

  default Quantity getQuantity(String name) {
    return getQuantities().get(getQuantityNames().indexOf(name));
  }

  /** Returns the derived quantities that cells.csv and participants.csv report. */
  List<DerivedQuantity> getDerivedQuantities();

  /** Returns the derived quantities that describe a parameter with contrasts. */
  default List<DerivedQuantity> getContrastedDerivedQuantities() {
    return getDerivedQuantities().stream()
        .filter(derived -> !derived.display().parameter().isEmpty())
        .toList();
  }

  /**
   * Computes the log density of {@code y} by the scalar formula. Only the binomial uses {@code
   * trials}.
   */
  double computeLogDensity(double y, double trials, double[] eta);

  /**
   * Creates the pointwise density of one group's rows. {@code eta} is indexed by quantity, then
   * draw.
   */
  PointwiseDensity createPointwiseDensity(double[][] eta, double trials);

  /** Simulates the response of one row. */
  double simulateResponse(double trials, double[] eta, UniformRandomProvider random);
}

package org.keymix.model.family;

/**
 * A parameter of a family that has its own formula and linear predictor. Saved results store only
 * {@code name}, so families that share a name must share the whole definition.
 *
 * @param name the name in formulas, priors and output files
 * @param link maps the reported value to the linear predictor
 * @param hasContrasts whether its cells are compared in contrasts.csv
 * @param scope the cells that have it under --fluent-only
 * @param initialGroupSd the SD of its group effects at the start of the mode search, in units of
 *     its typical magnitude
 */
public record Quantity(
    String name, Link link, boolean hasContrasts, Scope scope, double initialGroupSd) {

  /** The location on the scale of the response link. Every family has it first. */
  public static final Quantity BETA =
      new Quantity("beta", Link.IDENTITY, true, Scope.ALL_CELLS, 0.1);

  /** The residual SD on the scale of the response link. */
  public static final Quantity SIGMA = new Quantity("sigma", Link.LOG, false, Scope.ALL_CELLS, 0.1);

  /** The cells in which a quantity is defined. */
  public enum Scope {
    ALL_CELLS,
    /** The cells that have hesitations. */
    HESITANT_CELLS,
    /** The cells that share its value with a cell that has hesitations. */
    SHARED_WITH_HESITANT_CELLS
  }

  public boolean isPositive() {
    return link == Link.LOG;
  }
}

package org.keymix.model.transform;

import org.keymix.model.design.DesignMatrix;
import org.keymix.model.design.PopulationParameterLayout;

/**
 * A point in parameter space: the values of the {@link PopulationParameterLayout} and the state of
 * the {@link DesignMatrix}.
 */
public record ParameterPoint(double[] populationValues, double[] state) {}

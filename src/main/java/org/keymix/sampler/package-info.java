/**
 * Hamiltonian Monte Carlo, step size and mass matrix adaptation, and L-BFGS, for any log density.
 */
@NullMarked
package org.keymix.sampler;

import org.jspecify.annotations.NullMarked;

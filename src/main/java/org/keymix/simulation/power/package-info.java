/** Runs, checkpoints and merges the replicates of a power analysis. */
@NullMarked
package org.keymix.simulation.power;

import org.jspecify.annotations.NullMarked;

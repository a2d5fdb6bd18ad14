/**
 * Populations, simulated studies, the model recovery check, and the plans and results of power
 * analyses.
 */
@NullMarked
package org.keymix.simulation;

import org.jspecify.annotations.NullMarked;

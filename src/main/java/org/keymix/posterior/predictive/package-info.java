/** PSIS-LOO, posterior predictive checks and hesitation probabilities. */
@NullMarked
package org.keymix.posterior.predictive;

import org.jspecify.annotations.NullMarked;

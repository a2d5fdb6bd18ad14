/** Mode search, Markov chains, R-hat and ESS, and the stopping rule. */
@NullMarked
package org.keymix.posterior.mcmc;

import org.jspecify.annotations.NullMarked;

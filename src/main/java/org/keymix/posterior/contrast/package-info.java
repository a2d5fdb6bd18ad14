/** Contrasts and Savage-Dickey Bayes factors. */
@NullMarked
package org.keymix.posterior.contrast;

import org.jspecify.annotations.NullMarked;

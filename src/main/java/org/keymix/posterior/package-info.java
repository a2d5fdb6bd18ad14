/**
 * The result records: estimates, diagnostics, contrasts, Bayes factors, model comparisons and
 * predictive checks.
 */
@NullMarked
package org.keymix.posterior;

import org.jspecify.annotations.NullMarked;

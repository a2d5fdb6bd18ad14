/** Likelihoods and their sufficient statistics. */
@NullMarked
package org.keymix.model.family;

import org.jspecify.annotations.NullMarked;

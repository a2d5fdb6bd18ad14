/** Compiles formulas and a table into design matrices and priors. */
@NullMarked
package org.keymix.model.design;

import org.jspecify.annotations.NullMarked;

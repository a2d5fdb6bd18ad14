/** The mixture families, and their likelihoods by quadrature. */
@NullMarked
package org.keymix.model.mixture;

import org.jspecify.annotations.NullMarked;

/** The log posterior in the sampling coordinates, with its Jacobian. */
@NullMarked
package org.keymix.model.transform;

import org.jspecify.annotations.NullMarked;

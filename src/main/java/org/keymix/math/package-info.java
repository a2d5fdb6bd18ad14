/** Numerics on plain arrays. */
@NullMarked
package org.keymix.math;

import org.jspecify.annotations.NullMarked;

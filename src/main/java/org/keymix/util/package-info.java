/** Helpers with no domain knowledge. */
@NullMarked
package org.keymix.util;

import org.jspecify.annotations.NullMarked;

/** The session pages of {@code keymix inspect}, which contain typed text. */
@NullMarked
package org.keymix.inspect;

import org.jspecify.annotations.NullMarked;

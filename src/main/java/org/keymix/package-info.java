/**
 * The library's entry point, {@link org.keymix.Keymix}. In the other packages, only the types in
 * the Javadoc are public; the rest may change in any version.
 */
@NullMarked
package org.keymix;

import org.jspecify.annotations.NullMarked;

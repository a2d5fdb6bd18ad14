/** The command line, a thin layer over the library. */
@NullMarked
package org.keymix.cli;

import org.jspecify.annotations.NullMarked;

/** Input files, archives, text decoding, atomic output and JSON. */
@NullMarked
package org.keymix.io;

import org.jspecify.annotations.NullMarked;

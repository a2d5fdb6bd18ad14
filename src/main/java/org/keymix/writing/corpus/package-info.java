/** Joins logs and a design into one corpus. */
@NullMarked
package org.keymix.writing.corpus;

import org.jspecify.annotations.NullMarked;

/** One reader per keystroke logger; all produce the same event types. */
@NullMarked
package org.keymix.logs.read;

import org.jspecify.annotations.NullMarked;

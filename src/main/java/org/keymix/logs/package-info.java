/** The events and key names that all log readers share. */
@NullMarked
package org.keymix.logs;

import org.jspecify.annotations.NullMarked;

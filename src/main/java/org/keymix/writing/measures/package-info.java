/** Text, pause and burst measures. */
@NullMarked
package org.keymix.writing.measures;

import org.jspecify.annotations.NullMarked;

/** Simulated typists and their logs. */
@NullMarked
package org.keymix.writing.synthetic;

import org.jspecify.annotations.NullMarked;

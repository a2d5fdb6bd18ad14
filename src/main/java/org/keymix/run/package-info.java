/**
 * Infrastructure shared by all stages of a run: threads, seeds, progress, cancellation, heap checks
 * and the exception for invalid input.
 */
@NullMarked
package org.keymix.run;

import org.jspecify.annotations.NullMarked;

/** Differences between writers: their reliability, and their correlation with an outcome. */
@NullMarked
package org.keymix.posterior.writers;

import org.jspecify.annotations.NullMarked;

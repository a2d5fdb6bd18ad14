/** Writes results as CSV files and console text. */
@NullMarked
package org.keymix.study.export;

import org.jspecify.annotations.NullMarked;

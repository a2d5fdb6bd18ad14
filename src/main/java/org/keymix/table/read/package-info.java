/** Reads CSV and xlsx files into typed tables. */
@NullMarked
package org.keymix.table.read;

import org.jspecify.annotations.NullMarked;

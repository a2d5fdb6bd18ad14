/** In-memory columns and tables, and CSV output. */
@NullMarked
package org.keymix.table;

import org.jspecify.annotations.NullMarked;

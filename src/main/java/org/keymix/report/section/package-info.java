/** One class per section of a report. */
@NullMarked
package org.keymix.report.section;

import org.jspecify.annotations.NullMarked;

/** The short manuscript: a method, and the results that answer the study's questions. */
@NullMarked
package org.keymix.report.manuscript;

import org.jspecify.annotations.NullMarked;

/** Builds the reports from results: findings, tables and figures. */
@NullMarked
package org.keymix.report;

import org.jspecify.annotations.NullMarked;

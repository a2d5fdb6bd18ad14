/** Charts, laid out once with the bundled fonts and rendered as SVG, PDF and PNG. */
@NullMarked
package org.keymix.report.figure;

import org.jspecify.annotations.NullMarked;

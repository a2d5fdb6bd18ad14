/** All text escaping for HTML, SVG and Word output. */
@NullMarked
package org.keymix.report.markup;

import org.jspecify.annotations.NullMarked;

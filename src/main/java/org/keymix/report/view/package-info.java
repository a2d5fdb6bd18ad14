/** Results prepared for display. */
@NullMarked
package org.keymix.report.view;

import org.jspecify.annotations.NullMarked;

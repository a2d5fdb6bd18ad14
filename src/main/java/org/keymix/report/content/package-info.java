/** Tables, figures and sentences that several sections share. */
@NullMarked
package org.keymix.report.content;

import org.jspecify.annotations.NullMarked;

/** One class per use case: analyse, compare, reopen, preview and export. */
@NullMarked
package org.keymix.study.workflow;

import org.jspecify.annotations.NullMarked;

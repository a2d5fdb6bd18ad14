/** Formula syntax and default formulas. */
@NullMarked
package org.keymix.model.formula;

import org.jspecify.annotations.NullMarked;

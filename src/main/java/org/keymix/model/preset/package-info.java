/** The definition of each preset: its family, default formulas, default priors and display text. */
@NullMarked
package org.keymix.model.preset;

import org.jspecify.annotations.NullMarked;

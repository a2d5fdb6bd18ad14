/** What a user specifies: presets, cells, priors and the model specification. */
@NullMarked
package org.keymix.model;

import org.jspecify.annotations.NullMarked;

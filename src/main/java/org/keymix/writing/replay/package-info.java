/** Replays one log into its text and transitions. */
@NullMarked
package org.keymix.writing.replay;

import org.jspecify.annotations.NullMarked;

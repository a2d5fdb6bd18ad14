/**
 * Value types shared by log replay, corpus construction, the copy task and the writing measures.
 */
@NullMarked
package org.keymix.writing;

import org.jspecify.annotations.NullMarked;

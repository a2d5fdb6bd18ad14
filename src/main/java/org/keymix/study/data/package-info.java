/** Turns a study's inputs into reduced tables. */
@NullMarked
package org.keymix.study.data;

import org.jspecify.annotations.NullMarked;

/** The copy task: components, target alignment and bigram classes. */
@NullMarked
package org.keymix.writing.copytask;

import org.jspecify.annotations.NullMarked;

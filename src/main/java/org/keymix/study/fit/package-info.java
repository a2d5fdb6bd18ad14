/** Plans and fits a study's models. */
@NullMarked
package org.keymix.study.fit;

import org.jspecify.annotations.NullMarked;

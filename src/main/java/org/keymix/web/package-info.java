/** The local web interface: a thin HTTP layer over the library, for one user on one machine. */
@NullMarked
package org.keymix.web;

import org.jspecify.annotations.NullMarked;

/** The public settings and results of a study, with the study file and stored-results formats. */
@NullMarked
package org.keymix.study;

import org.jspecify.annotations.NullMarked;

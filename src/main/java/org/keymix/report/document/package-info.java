/** A document of paragraphs, tables and figures, rendered as HTML, Word, LaTeX and Markdown. */
@NullMarked
package org.keymix.report.document;

import org.jspecify.annotations.NullMarked;

package org.keymix.model;

import java.util.List;

/**
 * A term of a user's formula that varies within participants, but has no by-participant slope.
 *
 * @param parameter the affected parameter, such as {@code beta} or {@code beta_length}
 * @param factors the term's within-participant factors; a contrast over all of them is affected
 * @param term the part of the term that varies within participants, such as {@code location:length}
 * @param correctedFormula the quantity's formula, with all its missing slopes added
 */
public record MissingSlope(
    String parameter, List<String> factors, String term, String correctedFormula) {}

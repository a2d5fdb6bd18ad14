package org.keymix.posterior;

import org.keymix.model.Cell;

/**
 * A row of participants.csv: a derived quantity in one cell, including the participant's group
 * effects.
 */
public record ParticipantEstimate(
    String participant, String quantity, Cell cell, Estimate estimate) {}

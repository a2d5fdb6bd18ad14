package org.keymix.web;

import java.util.List;

/**
 * The kinds of loss that the user has accepted for one request. The server decides when to ask,
 * since only it has the current state, whichever tab sends the request.
 */
record Confirmations(List<String> acceptedLosses) {
  static final Confirmations NONE = new Confirmations(List.of());

  enum Loss {
    STUDY,
    DESIGN,
    FILE
  }

  /** Rejects a request, which the page may repeat with {@code loss} accepted. */
  static final class ConfirmationRequiredException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final Loss loss;

    private ConfirmationRequiredException(Loss loss, String message) {
      super(message);
      this.loss = loss;
    }
  }

  void requireAccepted(Loss loss, String message) {
    if (!acceptedLosses.contains(loss.name())) {
      throw new ConfirmationRequiredException(loss, message);
    }
  }
}

package org.keymix.web;

/** Rejects a request with an HTTP status code and a user-facing message. */
final class HttpStatusException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  static final int FORBIDDEN = 403;
  static final int NOT_FOUND = 404;
  static final int CONFLICT = 409;
  static final int CONTENT_TOO_LARGE = 413;
  static final int PRECONDITION_REQUIRED = 428;

  final int statusCode;

  HttpStatusException(int statusCode, String message) {
    super(message);
    this.statusCode = statusCode;
  }
}

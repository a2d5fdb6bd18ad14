package org.keymix.logs;

/** An error in a log, with its remedy. The caller that catches it adds the file name and line. */
public final class MalformedLogException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public final String causeAndRemedy;

  public MalformedLogException(String causeAndRemedy) {
    super(causeAndRemedy);
    this.causeAndRemedy = causeAndRemedy;
  }
}

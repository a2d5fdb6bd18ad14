package org.keymix.study.workflow;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.InvalidPathException;
import java.util.concurrent.CancellationException;
import org.keymix.io.PathEncoding;
import org.keymix.run.HeapChecker;
import org.keymix.run.InputException;
import org.keymix.study.PartialResultsException;

/** The category and user-facing message of an exception, for the command line and the web page. */
public record Failure(Category category, String message) {
  /** The cause of a failure, which determines the exit status. */
  public enum Category {
    INVALID_INPUT,
    CANCELLED,
    PARTIAL_RESULTS,
    INTERNAL_ERROR
  }

  public static Failure of(Throwable exception) {
    return switch (exception) {
      case InputException e -> new Failure(Category.INVALID_INPUT, String.valueOf(e.getMessage()));
      case InvalidPathException e ->
          new Failure(Category.INVALID_INPUT, PathEncoding.describeInvalidPath(e));
      case PartialResultsException e ->
          new Failure(Category.PARTIAL_RESULTS, String.valueOf(e.getMessage()));
      case CancellationException e when e.getCause() instanceof PartialResultsException ->
          new Failure(Category.CANCELLED, String.valueOf(e.getMessage()));
      case CancellationException _ ->
          new Failure(Category.CANCELLED, "Cancelled; nothing was written.");
      case OutOfMemoryError _ ->
          new Failure(Category.INTERNAL_ERROR, HeapChecker.formatOutOfMemoryMessage());
      default -> {
        StringWriter stackTrace = new StringWriter();
        exception.printStackTrace(new PrintWriter(stackTrace));
        yield new Failure(
            Category.INTERNAL_ERROR,
            "Internal error in keymix. Please report it with this stack trace:\n" + stackTrace);
      }
    };
  }
}

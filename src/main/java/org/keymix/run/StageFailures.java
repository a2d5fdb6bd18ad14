package org.keymix.run;

import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Supplier;

/** Collects, from any thread, the failures of stages that a run can continue without. */
public final class StageFailures {
  private final SortedMap<String, Throwable> causes = new ConcurrentSkipListMap<>();

  /**
   * Returns the result of {@code stage}, or empty if it fails or is cancelled.
   *
   * @param resultName what the stage computes, as a noun phrase for the user
   */
  public <T> Optional<T> tryCompute(String resultName, Supplier<T> stage) {
    try {
      return Optional.of(stage.get());
    } catch (RuntimeException | Error e) {
      addFailure(resultName, e);
      return Optional.empty();
    }
  }

  public void addFailure(String resultName, Throwable cause) {
    causes.put(resultName, cause);
  }

  public void addAll(StageFailures other) {
    causes.putAll(other.causes);
  }

  public boolean isEmpty() {
    return causes.isEmpty();
  }

  /** Returns the cause of each missing result, sorted by its name. */
  public SortedMap<String, Throwable> getCauses() {
    return new TreeMap<>(causes);
  }
}

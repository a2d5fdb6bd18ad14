package org.keymix.util;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Objects;

/** Reads text resources from the classpath. */
public final class ClasspathResources {
  private ClasspathResources() {}

  /** Reads the UTF-8 resource {@code name}, relative to the package of {@code baseClass}. */
  public static String readText(Class<?> baseClass, String name) {
    try (InputStream in = baseClass.getResourceAsStream(name)) {
      return new String(Objects.requireNonNull(in, name).readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

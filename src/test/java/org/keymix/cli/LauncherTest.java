package org.keymix.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests when ./keymix rebuilds the jar, with stub scripts for Maven and Java. */
@EnabledOnOs(OS.LINUX)
class LauncherTest {
  @TempDir Path tempDirectory;
  private final Map<String, String> environment = new HashMap<>();

  @Test
  void rebuildsOnlyAfterInterruptedBuild() throws Exception {
    Files.copy(Path.of("keymix"), tempDirectory.resolve("keymix"));
    Files.createFile(tempDirectory.resolve("pom.xml"));
    Files.createDirectories(tempDirectory.resolve("src/main"));
    writeStubExecutable("java", "true");
    Path jar = tempDirectory.resolve("target/keymix.jar");

    writeStubExecutable("mvn", "mkdir -p target; echo half >target/keymix.jar; exit 1");
    assertThat(runLauncher()).isEqualTo(1);
    writeStubExecutable("mvn", "echo whole >>target/keymix.jar");
    assertThat(runLauncher()).isZero();
    assertThat(runLauncher()).isZero();
    assertThat(Files.readAllLines(jar)).containsExactly("half", "whole");
  }

  @Test
  void rejectsJavaOlderThan25() throws Exception {
    Files.copy(Path.of("keymix"), tempDirectory.resolve("keymix"));
    for (String version : List.of("17.0.9", "1.8.0_392", "24")) {
      writeStubExecutable("java", "echo 'openjdk version \"" + version + "\" 2023-10-17' >&2");
      assertThat(runLauncher()).isEqualTo(1);
      assertThat(tempDirectory.resolve("output.txt"))
          .content()
          .contains("keymix needs Java 25 or later");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"JAVA_OPTS", "JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"})
  void omitsDefaultCollectorIfUserNamesOne(String variable) throws Exception {
    Files.copy(Path.of("keymix"), tempDirectory.resolve("keymix"));
    Files.createFile(tempDirectory.resolve("pom.xml"));
    Files.createDirectories(tempDirectory.resolve("src/main"));
    writeStubExecutable("java", "echo \"$@\"");
    writeStubExecutable("mvn", "true");
    environment.put(variable, "-Xmx1g -XX:+UseStringDeduplication -XX:+PrintGC");
    assertThat(runLauncher()).isZero();
    assertThat(tempDirectory.resolve("output.txt")).content().contains("+UseParallelGC");
    environment.put(variable, "-Xmx1g -XX:+UseG1GC");
    assertThat(runLauncher()).isZero();
    assertThat(tempDirectory.resolve("output.txt"))
        .content()
        .contains("-jar")
        .doesNotContain("ParallelGC");
  }

  private void writeStubExecutable(String name, String script) throws IOException {
    Path file = Files.createDirectories(tempDirectory.resolve("bin")).resolve(name);
    Files.writeString(file, "#!/bin/sh\n" + script + "\n");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
  }

  private int runLauncher() throws IOException, InterruptedException {
    ProcessBuilder builder = new ProcessBuilder("sh", tempDirectory.resolve("keymix").toString());
    builder.environment().remove("JAVA_HOME");
    builder.environment().putAll(environment);
    builder.environment().put("PATH", tempDirectory.resolve("bin") + ":" + System.getenv("PATH"));
    return builder
        .redirectErrorStream(true)
        .redirectOutput(tempDirectory.resolve("output.txt").toFile())
        .start()
        .waitFor();
  }
}

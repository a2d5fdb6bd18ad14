package org.keymix.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.keymix.SmallStudyFixture;
import org.keymix.cli.Main;

/** Tests the startup and shutdown of the server process. */
@EnabledOnOs(OS.LINUX)
@Timeout(300)
class ServerProcessTest {
  @TempDir Path testDirectory;
  private Path tempDirectory;
  private final List<Process> startedProcesses = new ArrayList<>();

  @BeforeEach
  void createTempDirectory() throws IOException {
    tempDirectory = Files.createDirectory(testDirectory.resolve("tmp"));
  }

  @AfterEach
  void destroyProcesses() throws InterruptedException {
    for (Process process : startedProcesses) {
      process.destroyForcibly().waitFor();
    }
  }

  @Test
  void desktopRequiresLocalDisplay() {
    assertThat(Desktop.isAvailable("Windows 11", Map.of())).isTrue();
    assertThat(Desktop.isAvailable("Mac OS X", Map.of())).isTrue();
    assertThat(Desktop.isAvailable("Linux", Map.of("WAYLAND_DISPLAY", "wayland-0"))).isTrue();
    assertThat(Desktop.isAvailable("Linux", Map.of("DISPLAY", ""))).isFalse();
    assertThat(Desktop.isAvailable("Mac OS X", Map.of("SSH_CONNECTION", "remote"))).isFalse();
  }

  @Test
  void noArgumentsWithoutDesktopPrintUsageAndLoadNoServerClasses() throws Exception {
    Process process = startProcess(Map.of("JDK_JAVA_OPTIONS", "-verbose:class"));
    assertThat(new String(process.getInputStream().readAllBytes(), UTF_8))
        .contains("Usage: keymix", "org.keymix.cli.Main")
        .doesNotContain("httpserver", "org.keymix.web.Server");
    assertThat(process.waitFor()).isEqualTo(2);
  }

  @Test
  void noArgumentsWithDesktopServePageUntilQuit() throws Exception {
    Path openedUrlFile = testDirectory.resolve("opened");
    Path openerScript = testDirectory.resolve("xdg-open");
    Files.writeString(openerScript, "#!/bin/sh\necho \"$1\" >'" + openedUrlFile + "'\n");
    Files.setPosixFilePermissions(openerScript, PosixFilePermissions.fromString("rwx------"));
    Process process = startProcess(Map.of("DISPLAY", "none", "PATH", testDirectory.toString()));
    URI address = readServerAddress(process);
    while (Files.notExists(openedUrlFile) || Files.size(openedUrlFile) == 0) {
      Thread.sleep(50);
    }
    PageHttpClient client = new PageHttpClient(address);
    String oneTimeAddress = Files.readString(openedUrlFile).strip();
    assertThat(oneTimeAddress).doesNotContain(address.getPath());
    assertThat(client.sendGet(oneTimeAddress).headers().firstValue("Location"))
        .hasValue(address.getPath());

    client.postAction("quit");
    assertThat(process.waitFor()).isZero();
    assertThat(tempDirectory).isEmptyDirectory();
  }

  @Test
  void sigtermDuringRunDeletesTempFiles() throws Exception {
    Process process = startProcess(Map.of(), "serve", "--no-browser");
    PageHttpClient client = new PageHttpClient(readServerAddress(process));
    client.uploadFile("t.csv", "data", WebFixtures.writeTable(testDirectory.resolve("t.csv")));
    client.setOption("draws", "100000");
    client.postAction("run");
    client.waitUntil(state -> state.at("/job/stage").asString().startsWith("Fitting"));
    // The JVM handles SIGTERM like SIGINT (Ctrl-C), which a background process ignores.
    process.toHandle().destroy();
    process.waitFor();
    assertThat(tempDirectory).isEmptyDirectory();
  }

  @Test
  void startupDeletesOnlyStaleTempDirectories() throws Exception {
    Process process = startProcess(Map.of(), "serve", "--no-browser");
    new PageHttpClient(readServerAddress(process)).tryUpload("a.csv", "personal".getBytes(UTF_8));
    Server.startServer(0, tempDirectory, UploadStore.UploadLimits.DEFAULT).close();
    process.destroyForcibly().waitFor();
    assertThat(SmallStudyFixture.readAllFiles(tempDirectory)).containsValue("personal");
    Server.startServer(0, tempDirectory, UploadStore.UploadLimits.DEFAULT).close();
    assertThat(tempDirectory).isEmptyDirectory();
  }

  private Process startProcess(Map<String, String> environment, String... args) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Djava.io.tmpdir=" + tempDirectory,
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
    command.addAll(List.of(args));
    ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().clear();
    builder.environment().putAll(environment);
    Process process = builder.start();
    startedProcesses.add(process);
    return process;
  }

  private static URI readServerAddress(Process process) throws IOException {
    String line = process.inputReader(UTF_8).readLine();
    assertThat(line).startsWith("keymix is at http://127.0.0.1:");
    return URI.create(line.substring(line.indexOf("http")));
  }
}

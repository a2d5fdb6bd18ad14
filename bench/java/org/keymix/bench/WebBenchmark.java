package org.keymix.bench;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.keymix.web.PageHttpClient;
import org.keymix.web.Server;
import tools.jackson.databind.JsonNode;

/**
 * Times each step of the web interface over HTTP. The arguments are files or directories, and
 * settings such as {@code by=prompt} or {@code design=FILE}. The default is the essay logs with
 * {@code by=prompt}.
 */
public final class WebBenchmark {
  private static final String ESSAYS_DIRECTORY = "../shared/data/essays/";

  private long previousNanos = System.nanoTime();

  private WebBenchmark() {}

  public static void main(String[] args) throws Exception {
    new WebBenchmark()
        .runBenchmark(
            args.length > 0
                ? List.of(args)
                : List.of(
                    ESSAYS_DIRECTORY + "logs",
                    "design=" + ESSAYS_DIRECTORY + "design.csv",
                    "by=prompt"));
  }

  private void runBenchmark(List<String> args) throws Exception {
    Path tempDirectory = Files.createTempDirectory("keymix-bench");
    Path zip = tempDirectory.resolve("study.zip");
    try (Server server = Server.startServer(0)) {
      printElapsedTime("start");
      PageHttpClient client = new PageHttpClient(server.getAddress());
      for (String arg : args) {
        String[] keyAndValue = arg.split("=", 2);
        if (keyAndValue.length == 1) {
          uploadRecursively(client, Path.of(arg).toAbsolutePath().normalize(), "data");
        } else if (keyAndValue[0].equals("design")) {
          uploadRecursively(client, Path.of(keyAndValue[1]).toAbsolutePath().normalize(), "design");
        } else {
          client.setOption(keyAndValue[0], keyAndValue[1]);
        }
      }
      printElapsedTime("upload");
      requireNoError(client.postAndAwaitJob("read").get("previewError"));
      printElapsedTime("preview");
      requireNoError(client.postAndAwaitJob("run").get("analysisError"));
      printElapsedTime("run");
      printElapsedTime(
          "download of "
              + (Files.size(client.downloadFile("results/1/keymix-study.zip", zip)) >> 20)
              + " MB");
    } finally {
      Files.deleteIfExists(zip);
      Files.delete(tempDirectory);
    }
  }

  private static void uploadRecursively(PageHttpClient client, Path input, String role)
      throws Exception {
    try (Stream<Path> tree = Files.walk(input)) {
      for (Path file : tree.filter(Files::isRegularFile).toList()) {
        client.uploadFile(input.getParent().relativize(file).toString(), role, file);
      }
    }
  }

  private static void requireNoError(JsonNode error) {
    if (!error.isNull()) {
      throw new IllegalStateException(error.get("message").asString());
    }
  }

  private void printElapsedTime(String step) {
    long now = System.nanoTime();
    System.out.printf(Locale.ROOT, "%6.2f s  %s%n", (now - previousNanos) / 1e9, step);
    previousNanos = now;
  }
}

package org.keymix.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.Socket;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.keymix.SmallStudyFixture;
import org.keymix.run.InputException;
import org.keymix.run.Monitor;
import tools.jackson.databind.JsonNode;

/** Tests the server's access control, upload limits and cleanup of temporary files. */
class RequestValidationTest {
  private static final int MAX_UPLOAD_BYTES = 1 << 20;
  private static final byte[] TEXT = "text".getBytes(UTF_8);

  @TempDir Path tempDirectory;
  private Server server;
  private PageHttpClient client;
  private int port;
  private String secretRootPath;
  private String hostHeader;

  @BeforeEach
  void startServer() {
    server =
        Server.startServer(0, tempDirectory, new UploadStore.UploadLimits(MAX_UPLOAD_BYTES, 5));
    client = new PageHttpClient(server.getAddress());
    port = server.getAddress().getPort();
    secretRootPath = server.getAddress().getPath();
    hostHeader = "Host: 127.0.0.1:" + port;
  }

  @AfterEach
  void stopServer() {
    server.close();
    assertThat(tempDirectory).isEmptyDirectory();
  }

  @Test
  void listensOnlyOnLoopback() {
    assertThat(server.getSocketAddress().getAddress().isLoopbackAddress()).isTrue();
  }

  @Test
  void rejectsOtherHostNames() throws IOException {
    assertThat(requestStatusCode("GET " + secretRootPath, hostHeader)).isEqualTo(200);
    assertThat(requestStatusCode("GET " + secretRootPath, "Host: LocalHost:" + port))
        .isEqualTo(200);
    for (String otherHost :
        List.of("other.test:" + port, "127.0.0.1.other.test:" + port, "localhost", "127.0.0.1:1")) {
      assertThat(requestStatusCode("GET " + secretRootPath, "Host: " + otherHost))
          .as(otherHost)
          .isEqualTo(403);
    }
    assertThat(requestStatusCode("GET " + secretRootPath, "Accept: */*")).isEqualTo(403);
    assertThat(requestStatusCode("GET " + secretRootPath, hostHeader, "Host: other.test"))
        .isEqualTo(403);
  }

  @Test
  void rejectsCrossOriginRequests() throws Exception {
    client.tryUpload("a.csv", TEXT);
    for (String otherOrigin : List.of("http://other.test", "null", "http://127.0.0.1:1")) {
      assertThat(
              requestStatusCode(
                  "POST " + secretRootPath + "clear", hostHeader, "Origin: " + otherOrigin))
          .isEqualTo(403);
      assertThat(
              requestStatusCode(
                  "GET " + secretRootPath + "state", hostHeader, "Origin: " + otherOrigin))
          .isEqualTo(403);
    }
    for (String fetchSiteHeader :
        List.of("Sec-Fetch-Site: cross-site", "Sec-Fetch-Site: same-site")) {
      assertThat(requestStatusCode("GET " + secretRootPath + "state", hostHeader, fetchSiteHeader))
          .isEqualTo(403);
      assertThat(
              requestStatusCode(
                  "GET " + secretRootPath, hostHeader, fetchSiteHeader, "Sec-Fetch-Dest: iframe"))
          .isEqualTo(403);
      assertThat(
              requestStatusCode(
                  "GET " + secretRootPath, hostHeader, fetchSiteHeader, "Sec-Fetch-Dest: document"))
          .isEqualTo(200);
    }
    assertThat(requestStatusCode("GET " + secretRootPath + "clear", hostHeader)).isEqualTo(404);
    assertThat(listUploadNames()).containsExactly("a.csv");
    String sameOriginHeader = "Origin: http://127.0.0.1:" + port;
    assertThat(
            requestStatusCode(
                "POST " + secretRootPath + "clear?confirm=STUDY", hostHeader, sameOriginHeader))
        .isEqualTo(204);
    assertThat(listUploadNames()).isEmpty();
  }

  @Test
  void rejectsRequestsWithoutSecretPath() throws Exception {
    for (String path : List.of("/", "/state", "/" + "0".repeat(32) + "/state", "/results/")) {
      HttpResponse<String> response = client.sendGet(path);
      assertThat(response.statusCode()).as(path).isEqualTo(403);
      assertThat(response.body() + response.headers()).doesNotContain(secretRootPath);
    }
    assertThat(requestStatusCode("POST /quit", hostHeader)).isEqualTo(403);

    String oneTimeToken = server.getOneTimeAddress().getPath();
    assertThat(client.sendGet(oneTimeToken + "state").statusCode()).isEqualTo(403);
    assertThat(client.sendGet(oneTimeToken).headers().firstValue("Location"))
        .hasValue(secretRootPath);
    assertThat(client.sendGet(oneTimeToken).statusCode()).isEqualTo(403);
  }

  @Test
  void tempDirectoryIsOwnerOnly() throws IOException {
    assumeTrue(FileSystems.getDefault().supportedFileAttributeViews().contains("posix"));
    try (Stream<Path> directories = Files.list(tempDirectory)) {
      assertThat(Files.getPosixFilePermissions(directories.findAny().orElseThrow()))
          .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    }
  }

  @Test
  void setsSecurityHeadersAndServesOnlyListedAssets() throws Exception {
    HttpResponse<String> page = client.sendGet("");
    assertThat(page.headers().firstValue("Content-Security-Policy").orElseThrow())
        .contains("default-src 'self'", "frame-ancestors 'none'");
    assertThat(page.headers().firstValue("Cache-Control")).hasValue("no-store");
    assertThat(requestStatusCode("GET " + secretRootPath + "Routes.class", hostHeader))
        .isEqualTo(404);
    assertThat(requestStatusCode("GET " + secretRootPath + "../two-groups.toml", hostHeader))
        .isEqualTo(404);
  }

  @Test
  void limitsUploadSizeWithOrWithoutContentLength() throws Exception {
    assertThat(
            requestStatusCode(
                "POST " + secretRootPath + "add?name=a.csv",
                hostHeader,
                "Content-Length: " + (MAX_UPLOAD_BYTES + 1)))
        .isEqualTo(413);
    HttpResponse<String> streamed =
        client.sendPost(
            "add?name=a.csv",
            BodyPublishers.ofInputStream(
                () -> new ByteArrayInputStream(new byte[MAX_UPLOAD_BYTES + 1])));
    assertThat(streamed.statusCode()).isEqualTo(413);
    assertThat(streamed.body()).startsWith("a.csv: ").contains("limit of 1 MB");
    assertThat(listStoredFiles()).isEmpty();

    assertThat(client.tryUpload("a.csv", new byte[MAX_UPLOAD_BYTES]).statusCode()).isEqualTo(204);
    assertThat(client.tryUpload("b.csv", TEXT).statusCode()).isEqualTo(413);
    client.postAction("clear?confirm=STUDY");
    assertThat(client.tryUpload("b.csv", TEXT).statusCode()).isEqualTo(204);
    assertThat(
            client
                .sendPost("set?name=by", BodyPublishers.ofString("a".repeat(70_000)))
                .statusCode())
        .isEqualTo(413);
  }

  @Test
  void zipUploadIsAtomicAndLimitedByExtractedSize() throws Exception {
    byte[] largeZip =
        WebFixtures.createZip(Map.of("a.csv", TEXT, "b.csv", new byte[2 * MAX_UPLOAD_BYTES]));
    assertThat(client.tryUpload("large.zip", largeZip).statusCode()).isEqualTo(413);
    byte[] studyArchive =
        WebFixtures.createZip(Map.of("study.toml", new byte[0], "input/data.zip", largeZip));
    assertThat(client.tryUpload("study.zip", studyArchive).statusCode()).isEqualTo(413);

    Map<String, byte[]> sixFiles = new HashMap<>();
    "abcdef".chars().forEach(name -> sixFiles.put((char) name + ".csv", TEXT));
    assertThat(client.tryUpload("many.zip", WebFixtures.createZip(sixFiles)).body())
        .contains("limit of 5 files");
    assertThat(
            client
                .tryUpload("outer.zip", WebFixtures.createZip(Map.of("inner.zip", largeZip)))
                .body())
        .startsWith("outer.zip/inner.zip: this is a zip inside a zip.");
    assertThat(client.tryUpload("text.zip", TEXT).body()).startsWith("text.zip: this is not a zip");
    assertThat(listStoredFiles()).isEmpty();
    assertThat(client.tryUpload("a.csv", new byte[MAX_UPLOAD_BYTES]).statusCode()).isEqualTo(204);
  }

  @Test
  void studyArchiveReplacesUploadsOnlyIfAccepted() throws Exception {
    client.tryUpload("existing.csv", TEXT);
    Map<String, byte[]> fourFiles = new HashMap<>();
    "abcd".chars().forEach(name -> fourFiles.put((char) name + ".csv", TEXT));
    Map<String, byte[]> archive = new HashMap<>();
    archive.put("input/data.zip", WebFixtures.createZip(fourFiles));
    archive.put("input/design.csv", TEXT);
    archive.put("input/abbreviations.txt", TEXT);
    String designLine = "design = 'input/design.csv'\n";
    archive.put(
        "study.toml", (designLine + "abbreviations = 'input/abbreviations.txt'").getBytes(UTF_8));
    assertThat(uploadConfirmed(WebFixtures.createZip(archive)).body()).contains("limit of 5 files");
    assertThat(listUploadNames()).containsExactly("existing.csv");

    // Both entry names normalise to a.csv.
    byte[] conflictingData = WebFixtures.createZip(Map.of("a.csv", TEXT, "./a.csv", new byte[1]));
    byte[] conflictingArchive =
        WebFixtures.createZip(Map.of("study.toml", new byte[0], "input/data.zip", conflictingData));
    assertThat(uploadConfirmed(conflictingArchive).body())
        .contains("a different file with this name");
    assertThat(listUploadNames()).containsExactly("existing.csv");
    assertThat(listStoredFiles()).hasSize(1);

    // The replaced uploads do not count towards the limit.
    client.tryUpload("existing 2.csv", TEXT);
    archive.put("study.toml", designLine.getBytes(UTF_8));
    assertThat(uploadConfirmed(WebFixtures.createZip(archive)).statusCode()).isEqualTo(204);
    assertThat(listUploadNames())
        .containsExactly("a.csv", "b.csv", "c.csv", "d.csv", "input/design.csv");
  }

  @Test
  void uploadNameIsNeverUsedAsPath() throws Exception {
    client.tryUpload("../../up.csv", TEXT);
    client.tryUpload("C:\\logs\\..\\NUL.csv", TEXT);
    client.tryUpload("z.zip", WebFixtures.createZip(Map.of("../../Åse 李.csv", TEXT)));
    assertThat(listUploadNames()).containsExactly("up.csv", "logs/NUL.csv", "z/Åse 李.csv");
    assertThat(listStoredFiles())
        .hasSize(3)
        .allMatch(name -> name.matches("keymix-serve-[\\d-]+/\\d+"));
    assertThat(client.tryUpload("..", TEXT).statusCode()).isEqualTo(400);
    assertThat(client.sendPost("add?name=a&role=../a", BodyPublishers.noBody()).statusCode())
        .isEqualTo(400);
  }

  @Test
  void rejectsLocalPathsInSettingsAndStudyFiles(@TempDir Path otherDirectory) throws Exception {
    String file =
        Files.writeString(otherDirectory.resolve("design.csv"), "participant,group").toString();
    assertThat(client.sendPost("set?name=design", BodyPublishers.ofString(file)).body())
        .isEqualTo("--design requires an uploaded file, not a path.");
    Map<String, byte[]> studyArchive =
        Map.of(
            "study.toml", ("design = '" + file + "'").getBytes(UTF_8),
            "input/data.zip", WebFixtures.createZip(Map.of("a.csv", TEXT)));
    assertThat(client.tryUpload("study.zip", WebFixtures.createZip(studyArchive)).body())
        .contains("is corrupt");
    assertThat(listStoredFiles()).isEmpty();
  }

  @Test
  void deletesTruncatedUpload() throws Exception {
    try (Socket socket = new Socket(server.getSocketAddress().getAddress(), port)) {
      String requestHead = "POST " + secretRootPath + "add?name=a.csv HTTP/1.1\r\n" + hostHeader;
      socket
          .getOutputStream()
          .write((requestHead + "\r\nContent-Length: 99\r\n\r\nhalf").getBytes(UTF_8));
      socket.shutdownOutput();
      socket.getInputStream().transferTo(OutputStream.nullOutputStream());
    }
    assertThat(listUploadNames()).isEmpty();
    assertThat(listStoredFiles()).isEmpty();
  }

  @Test
  void rejectsDifferentFileWithSameName() throws Exception {
    client.tryUpload("P01.idfx", TEXT);
    assertThat(client.tryUpload("P01.idfx", TEXT).statusCode()).isEqualTo(204);
    assertThat(client.tryUpload("P01.idfx", "other".getBytes(UTF_8)).body())
        .startsWith("P01.idfx: a different file with this name is already uploaded.");
    assertThat(listStoredFiles()).hasSize(1);
  }

  @Test
  void stopsAfterIdleTimeout() {
    assertThat(server.awaitShutdown(Monitor.SILENT, Duration.ZERO))
        .contains("no request within the idle timeout");
  }

  @Test
  void reportsPortInUse() {
    assertThatThrownBy(
            () -> Server.startServer(port, tempDirectory, UploadStore.UploadLimits.DEFAULT))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("Cannot listen on port " + port);
  }

  private HttpResponse<String> uploadConfirmed(byte[] archive) throws Exception {
    return client.sendPost("add?name=study.zip&confirm=STUDY", BodyPublishers.ofByteArray(archive));
  }

  private List<String> listUploadNames() throws Exception {
    JsonNode files = client.getView().get("uploads");
    return files.findValuesAsString("name");
  }

  private List<String> listStoredFiles() {
    return SmallStudyFixture.readAllFiles(tempDirectory).keySet().stream()
        .filter(name -> !name.endsWith(TempDirectory.LOCK_FILE_NAME))
        .toList();
  }

  /**
   * Writes the request to a raw socket, because HttpClient forbids custom Host and Content-Length
   * headers.
   */
  private int requestStatusCode(String requestLine, String... headers) throws IOException {
    try (Socket socket = new Socket(server.getSocketAddress().getAddress(), port)) {
      String text = requestLine + " HTTP/1.1\r\n" + String.join("\r\n", headers) + "\r\n\r\n";
      socket.getOutputStream().write(text.getBytes(UTF_8));
      String statusLine =
          new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
      return Integer.parseInt(Objects.requireNonNull(statusLine).substring(9, 12));
    }
  }
}

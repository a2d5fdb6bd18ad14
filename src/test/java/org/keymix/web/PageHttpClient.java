package org.keymix.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Predicate;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

/** Sends the same HTTP requests as the page's scripts. */
public final class PageHttpClient {
  private static final Duration WAIT_TIMEOUT = Duration.ofMinutes(30);

  private final HttpClient httpClient =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .proxy(HttpClient.Builder.NO_PROXY)
          .build();
  private final URI address;

  public PageHttpClient(URI address) {
    this.address = address;
  }

  HttpResponse<String> sendGet(String path) throws IOException, InterruptedException {
    return httpClient.send(
        HttpRequest.newBuilder(address.resolve(path)).build(), BodyHandlers.ofString());
  }

  HttpResponse<String> sendPost(String path, BodyPublisher body)
      throws IOException, InterruptedException {
    return httpClient.send(
        HttpRequest.newBuilder(address.resolve(path)).POST(body).build(), BodyHandlers.ofString());
  }

  HttpResponse<String> tryUpload(String name, byte[] content)
      throws IOException, InterruptedException {
    return sendPost(buildUploadPath(name, "data"), BodyPublishers.ofByteArray(content));
  }

  public void uploadFile(String name, String role, Path file)
      throws IOException, InterruptedException {
    requireSuccess(sendPost(buildUploadPath(name, role), BodyPublishers.ofFile(file)));
  }

  public void setOption(String name, String text) throws IOException, InterruptedException {
    requireSuccess(sendPost("set?name=" + name, BodyPublishers.ofString(text)));
  }

  public void postAction(String action) throws IOException, InterruptedException {
    requireSuccess(sendPost(action, BodyPublishers.noBody()));
  }

  /** Posts {@code action}, such as "read" or "run", and returns the view once no job is active. */
  public JsonNode postAndAwaitJob(String action) throws IOException, InterruptedException {
    postAction(action);
    return waitUntil(state -> state.get("job").isNull()).get("view");
  }

  JsonNode getView() throws IOException, InterruptedException {
    return waitUntil(state -> true).get("view");
  }

  JsonNode waitUntil(Predicate<JsonNode> condition) throws IOException, InterruptedException {
    ObjectMapper jsonMapper = new ObjectMapper();
    long deadline = System.nanoTime() + WAIT_TIMEOUT.toNanos();
    while (System.nanoTime() < deadline) {
      JsonNode state = jsonMapper.readTree(sendGet("state").body());
      if (condition.test(state)) {
        return state;
      }
      Thread.sleep(100);
    }
    throw new AssertionError("condition not met within the timeout of " + WAIT_TIMEOUT);
  }

  public Path downloadFile(String name, Path file) throws IOException, InterruptedException {
    HttpRequest request = HttpRequest.newBuilder(address.resolve(name)).build();
    HttpResponse<InputStream> response = httpClient.send(request, BodyHandlers.ofInputStream());
    try (InputStream in = response.body()) {
      requireSuccess(response);
      Files.copy(in, file);
    }
    return file;
  }

  private static String buildUploadPath(String name, String role) {
    return "add?role=" + role + "&name=" + URLEncoder.encode(name, UTF_8);
  }

  private static void requireSuccess(HttpResponse<?> response) {
    if (response.statusCode() >= 300) {
      throw new AssertionError(response.statusCode() + ": " + response.body());
    }
  }
}

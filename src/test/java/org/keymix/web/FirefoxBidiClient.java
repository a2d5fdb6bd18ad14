package org.keymix.web;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.keymix.report.ExternalPrograms;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

/** Drives the installed Firefox by WebDriver BiDi, which needs no separate driver program. */
final class FirefoxBidiClient implements AutoCloseable {
  private static final Duration TIMEOUT = Duration.ofMinutes(3);

  private final ObjectMapper jsonMapper = new ObjectMapper();
  private final Map<Integer, CompletableFuture<JsonNode>> responsesById = new ConcurrentHashMap<>();
  private final HttpClient httpClient =
      HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
  private final Process process;
  private final Path profileDirectory;
  private WebSocket socket;
  private String context;

  /** Requests to any other host go to {@code serverAddress} as their proxy, which rejects them. */
  FirefoxBidiClient(URI serverAddress, Path profileDirectory, Path downloadDirectory)
      throws IOException {
    String executable = ExternalPrograms.findExecutable("firefox-esr", "firefox");
    this.profileDirectory = Files.createDirectories(profileDirectory);
    Map<String, Object> preferences =
        Map.ofEntries(
            Map.entry("network.proxy.type", 1),
            Map.entry("network.proxy.http", serverAddress.getHost()),
            Map.entry("network.proxy.http_port", serverAddress.getPort()),
            Map.entry("network.proxy.ssl", serverAddress.getHost()),
            Map.entry("network.proxy.ssl_port", serverAddress.getPort()),
            Map.entry("network.proxy.failover_direct", false),
            Map.entry("network.proxy.allow_bypass", false),
            Map.entry("network.dns.disabled", true),
            Map.entry("network.trr.mode", 5),
            Map.entry("network.connectivity-service.enabled", false),
            Map.entry("network.captive-portal-service.enabled", false),
            Map.entry("dom.ipc.processPrelaunch.enabled", false),
            Map.entry("browser.download.folderList", 2),
            Map.entry(
                "browser.download.dir", Files.createDirectories(downloadDirectory).toString()),
            Map.entry("browser.download.alwaysOpenPanel", false));
    Files.writeString(
        profileDirectory.resolve("user.js"),
        preferences.entrySet().stream()
            .map(entry ->
                "user_pref(\"%s\", %s);\n"
                    .formatted(entry.getKey(), jsonMapper.writeValueAsString(entry.getValue())))
            .collect(Collectors.joining()));
    ProcessBuilder builder =
        new ProcessBuilder(
                executable,
                "--headless",
                "--no-remote",
                "--profile",
                profileDirectory.toString(),
                "--remote-debugging-port=0",
                "about:blank")
            .redirectErrorStream(true)
            .redirectOutput(profileDirectory.resolve("output.txt").toFile());
    builder.environment().put("HOME", profileDirectory.toString());
    process = builder.start();
  }

  void openPage(URI address) throws IOException {
    Path portFile = profileDirectory.resolve("WebDriverBiDiServer.json");
    BrowserDriver.pollUntil(
        () -> portFile.toFile().length() > 0, () -> "Firefox to write " + portFile);
    int port = jsonMapper.readTree(Files.readString(portFile)).get("ws_port").asInt();
    socket =
        httpClient
            .newWebSocketBuilder()
            .buildAsync(URI.create("ws://127.0.0.1:" + port + "/session"), new ResponseListener())
            .join();
    sendCommand("session.new", Map.of("capabilities", Map.of()));
    // In the initial tab the address bar has the focus, so the page would get no focus events.
    context =
        sendCommand("browsingContext.create", Map.of("type", "tab")).get("context").asString();
    sendCommand(
        "browsingContext.navigate",
        Map.of("context", context, "url", address.toString(), "wait", "complete"));
    awaitText("#version", "keymix");
  }

  private final class ResponseListener implements WebSocket.Listener {
    private final StringBuilder message = new StringBuilder();

    @Override
    public CompletionStage<?> onText(WebSocket webSocket, CharSequence text, boolean isLast) {
      message.append(text);
      if (isLast) {
        JsonNode response = jsonMapper.readTree(message.toString());
        message.setLength(0);
        if (response.hasNonNull("id")) {
          responsesById.get(response.get("id").asInt()).complete(response);
        }
      }
      return WebSocket.Listener.super.onText(webSocket, text, isLast);
    }
  }

  private JsonNode sendCommand(String method, Map<String, Object> parameters) {
    int id = responsesById.size();
    CompletableFuture<JsonNode> pendingResponse = new CompletableFuture<>();
    responsesById.put(id, pendingResponse);
    socket
        .sendText(
            jsonMapper.writeValueAsString(Map.of("id", id, "method", method, "params", parameters)),
            true)
        .join();
    JsonNode response = pendingResponse.orTimeout(TIMEOUT.toSeconds(), TimeUnit.SECONDS).join();
    if (response.has("error") || response.at("/result/type").asString("").equals("exception")) {
      throw new AssertionError(method + " failed: " + response);
    }
    return response.get("result");
  }

  JsonNode evaluateScript(String expression) {
    return sendCommand(
            "script.evaluate",
            Map.of(
                "expression",
                expression,
                "target",
                Map.of("context", context),
                "awaitPromise",
                true))
        .get("result");
  }

  private String formatQuery(String selector) {
    return "document.querySelector(" + jsonMapper.writeValueAsString(selector) + ")";
  }

  String getText(String selector) {
    return evaluateScript(formatQuery(selector) + "?.innerText ?? ''")
        .get("value")
        .asString()
        .replaceAll("\\s+", " ");
  }

  void awaitText(String selector, String text) {
    awaitCondition(
        "%s?.innerText.replace(/\\s+/g, ' ').includes(%s)"
            .formatted(formatQuery(selector), jsonMapper.writeValueAsString(text)));
  }

  void awaitCondition(String expression) {
    BrowserDriver.pollUntil(
        () -> evaluateScript("Boolean(" + expression + ")").get("value").asBoolean(),
        () -> expression + " in: " + getText("body"));
  }

  private Map<String, Object> findElement(String selector) {
    awaitCondition(formatQuery(selector));
    return Map.of("sharedId", evaluateScript(formatQuery(selector)).get("sharedId").asString());
  }

  void selectFiles(String selector, List<Path> files) {
    sendCommand(
        "input.setFiles",
        Map.of(
            "context",
            context,
            "element",
            findElement(selector),
            "files",
            files.stream().map(Path::toString).toList()));
  }

  void focusElement(String selector) {
    awaitCondition(formatQuery(selector) + "?.matches(':not(:disabled)')");
    evaluateScript(formatQuery(selector) + ".focus()");
  }

  /** {@code keys} may contain the code points of WebDriver's special keys. */
  void pressKeys(String keys) {
    List<Map<String, String>> actions =
        keys.chars()
            .mapToObj(Character::toString)
            .flatMap(key ->
                List.of("keyDown", "keyUp").stream()
                    .map(type -> Map.of("type", type, "value", key)))
            .toList();
    sendCommand(
        "input.performActions",
        Map.of(
            "context",
            context,
            "actions",
            List.of(Map.of("type", "key", "id", "keyboard", "actions", actions))));
  }

  void saveScreenshot(Path file) throws IOException {
    JsonNode screenshot =
        sendCommand(
            "browsingContext.captureScreenshot", Map.of("context", context, "origin", "document"));
    Files.write(file, Base64.getDecoder().decode(screenshot.get("data").asString()));
  }

  @Override
  public void close() {
    httpClient.shutdownNow();
    List<ProcessHandle> descendants = process.descendants().toList();
    process.destroyForcibly();
    descendants.forEach(ProcessHandle::destroyForcibly);
    process.onExit().join();
  }
}

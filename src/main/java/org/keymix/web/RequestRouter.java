package org.keymix.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.keymix.run.InputException;
import org.keymix.run.Version;
import org.keymix.study.Option;
import org.keymix.util.ClasspathResources;
import org.keymix.util.CommaList;
import org.keymix.util.LimitFormat;
import org.keymix.web.BackgroundJob.JobType;
import org.keymix.writing.corpus.DesignGrid;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.ObjectMapper;

/** Dispatches HTTP requests to the {@link SessionState}. GET requests do not modify the study. */
final class RequestRouter implements HttpHandler {
  private static final Pattern RESULT_PATH = Pattern.compile("results/(\\d{1,9})/(.+)");
  private static final String STUDY_ARCHIVE = "keymix-study.zip";
  private static final String RESULTS_ARCHIVE = "keymix-results.zip";
  private static final int MAX_EDIT_BYTES = 32 << 20;
  private static final int MAX_SETTING_BYTES = 1 << 16;
  private static final Set<String> ASSETS =
      Set.of(
          "page.css",
          "page.js",
          "api.js",
          "columns.js",
          "pairs.js",
          "dom.js",
          "grid.js",
          "preview.js",
          "report.js",
          "roles.js",
          "settings.js",
          "upload.js");

  private static final String PAGE_CONTENT_SECURITY_POLICY =
      "default-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";
  private static final String REPORT_CONTENT_SECURITY_POLICY =
      "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'self'";

  private final AccessControl accessControl;
  private final SessionState session;
  private final Runnable onAuthorisedRequest;
  private final Runnable onQuit;
  private final ObjectMapper jsonMapper = new ObjectMapper();

  RequestRouter(
      AccessControl accessControl,
      SessionState session,
      Runnable onAuthorisedRequest,
      Runnable onQuit) {
    this.accessControl = accessControl;
    this.session = session;
    this.onAuthorisedRequest = onAuthorisedRequest;
    this.onQuit = onQuit;
  }

  @Override
  public void handle(HttpExchange exchange) throws IOException {
    Headers headers = exchange.getResponseHeaders();
    headers.set("Cache-Control", "no-store");
    headers.set("Content-Security-Policy", PAGE_CONTENT_SECURITY_POLICY);
    headers.set("Cross-Origin-Resource-Policy", "same-origin");
    headers.set("Referrer-Policy", "same-origin");
    headers.set("X-Content-Type-Options", "nosniff");
    try {
      routeRequest(exchange);
    } catch (HttpStatusException e) {
      sendText(exchange, e.statusCode, "text/plain", String.valueOf(e.getMessage()));
    } catch (IOException | RuntimeException e) {
      if (exchange.getResponseCode() > 0) {
        throw e; // The server then closes the connection, so the browser reports a failed download.
      }
      // Drain the request body: a browser reads no response, such as a disk-full error, until its
      // upload is complete.
      exchange.getRequestBody().transferTo(OutputStream.nullOutputStream());
      if (e instanceof Confirmations.ConfirmationRequiredException request) {
        headers.set("Keymix-Loss", request.loss.name());
        sendText(
            exchange,
            HttpStatusException.PRECONDITION_REQUIRED,
            "text/plain",
            String.valueOf(e.getMessage()));
      } else {
        sendText(
            exchange,
            e instanceof InputException ? 400 : 500,
            "text/plain",
            session.formatFailure(e));
      }
    }
    exchange.close();
  }

  private void routeRequest(HttpExchange exchange) throws IOException {
    accessControl.requireSameOrigin(exchange.getRequestHeaders());
    String path = Objects.requireNonNullElse(exchange.getRequestURI().getPath(), "");
    if (accessControl.consumeOneTimeToken(path)) {
      exchange.getResponseHeaders().set("Location", accessControl.getAddress().getPath());
      exchange.sendResponseHeaders(303, -1);
      return;
    }
    String name = accessControl.authorisePath(path);
    onAuthorisedRequest.run();
    Map<String, String> query = parseQuery(exchange.getRequestURI().getRawQuery());
    switch (exchange.getRequestMethod()) {
      case "GET" -> handleGet(exchange, name, query);
      case "POST" -> handlePost(exchange, name, query);
      default -> throw createNotFoundException();
    }
  }

  private void handleGet(HttpExchange exchange, String name, Map<String, String> query)
      throws IOException {
    switch (name) {
      case "" ->
          sendText(
              exchange,
              200,
              "text/html",
              ClasspathResources.readText(RequestRouter.class, "index.html"));
      case "about" ->
          sendJson(
              exchange,
              Map.of(
                  "version",
                  Version.KEYMIX,
                  "fields",
                  FormValues.listFields(),
                  "limits",
                  session.getUploadLimits()));
      case "state" -> sendJson(exchange, session.getSnapshot(query.getOrDefault("version", "")));
      case "design.csv" -> sendFile(exchange, name, session.getEditedDesign());
      default -> {
        Matcher resultPath = RESULT_PATH.matcher(name);
        if (ASSETS.contains(name)) {
          String contentType = name.endsWith(".css") ? "text/css" : "text/javascript";
          sendText(
              exchange, 200, contentType, ClasspathResources.readText(RequestRouter.class, name));
        } else if (resultPath.matches()) {
          sendResult(exchange, Long.parseLong(resultPath.group(1)), resultPath.group(2));
        } else {
          throw createNotFoundException();
        }
      }
    }
  }

  private void handlePost(HttpExchange exchange, String action, Map<String, String> query)
      throws IOException {
    String name = query.getOrDefault("name", "");
    String id = query.getOrDefault("id", "");
    String key = query.getOrDefault("key", "");
    String role = query.getOrDefault("role", UploadStore.DATA_ROLE);
    Confirmations confirmations =
        new Confirmations(CommaList.parseItems(query.getOrDefault("confirm", "")));
    switch (action) {
      case "add" -> {
        String contentLength = exchange.getRequestHeaders().getFirst("Content-Length");
        session.addUpload(
            new UploadStore.UploadLabel(name, role, query.getOrDefault("language", "")),
            contentLength == null ? -1 : Long.parseLong(contentLength),
            !query.containsKey("batch"),
            confirmations,
            exchange.getRequestBody());
      }
      case "restore" ->
          session.restoreUnpackedStudy(
              name,
              parseJsonArray(query.getOrDefault("files", ""), StudyArchive.UnpackedFile[].class),
              confirmations,
              exchange.getRequestBody());
      case "remove" ->
          session.removeUploads(
              upload ->
                  id.isEmpty() ? upload.label().role().equals(role) : upload.getId().equals(id),
              confirmations);
      case "design" -> session.useAsDesign(id, confirmations);
      case "grid" ->
          session.editGrid(
              parseJsonArray(readBody(exchange, MAX_EDIT_BYTES), DesignGrid.GridEdit[].class));
      case "set" ->
          session.applyText(
              name.isEmpty() ? null : Option.named(name), readBody(exchange, MAX_SETTING_BYTES));
      case "items" -> {
        List<String> items = parseJsonArray(readBody(exchange, MAX_SETTING_BYTES), String[].class);
        session.updateFormValues(values ->
            key.isEmpty()
                ? values.withItems(Option.named(name), items)
                : values.withPair(Option.named(name), key, CommaList.formatItems(items)));
      }
      case "role" -> session.updateFormValues(values -> values.withPair(Option.COLUMN, key, name));
      case "use" ->
          session.updateFormValues(values ->
              ColumnSelection.applyUse(values, key, name.isEmpty() ? null : Option.named(name)));
      case "clear" -> session.resetSession(confirmations);
      case "demo" -> session.loadDemo(confirmations);
      case "read" -> session.startJob(JobType.PREVIEW);
      case "run" -> session.startJob(JobType.ANALYSIS);
      case "writing-tables" -> session.startJob(JobType.WRITING_TABLES);
      case "session-pages" -> session.startJob(JobType.SESSION_PAGES);
      case "cancel" -> session.cancelJob();
      case "quit" -> {
        session.confirmLossOfStudy("Quitting", confirmations);
        exchange.sendResponseHeaders(204, -1);
        onQuit.run();
        return;
      }
      default -> throw createNotFoundException();
    }
    exchange.sendResponseHeaders(204, -1);
  }

  /**
   * Looks {@code name} up among the result files. It is never resolved as a path, which prevents
   * path traversal.
   */
  private void sendResult(HttpExchange exchange, long runNumber, String name) throws IOException {
    String exportName = name.split("[./]", 2)[0];
    Map<String, Path> exportFiles = session.findExportFiles(runNumber, exportName).orElse(null);
    if (exportFiles != null && name.equals(exportName + ".zip")) {
      sendArchive(exchange, exportFiles, /* includesInputs= */ false);
      return;
    }
    if (exportFiles != null && name.startsWith(exportName + "/")) {
      sendFile(exchange, name, exportFiles.get(name.substring(exportName.length() + 1)));
      return;
    }
    boolean includesInputs = name.equals(STUDY_ARCHIVE);
    Map<String, Path> files =
        session.getResultFiles(
            runNumber, includesInputs || name.startsWith(StudyDirectory.INPUT_PREFIX));
    if (includesInputs || name.equals(RESULTS_ARCHIVE)) {
      sendArchive(exchange, files, includesInputs);
      session.markDownloaded(runNumber, includesInputs);
    } else {
      sendFile(exchange, name, files.get(name));
    }
  }

  private static void sendArchive(
      HttpExchange exchange, Map<String, Path> files, boolean includesInputs) throws IOException {
    setAttachmentHeaders(exchange);
    exchange.sendResponseHeaders(200, 0);
    StudyArchive.writeArchive(files, includesInputs, exchange.getResponseBody());
  }

  private static void sendFile(HttpExchange exchange, String name, @Nullable Path file)
      throws IOException {
    if (file == null) {
      throw createNotFoundException();
    }
    exchange.getResponseHeaders().set("Content-Security-Policy", REPORT_CONTENT_SECURITY_POLICY);
    if (name.endsWith(".html")) {
      exchange.getResponseHeaders().set("Content-Type", "text/html; charset=utf-8");
    } else {
      setAttachmentHeaders(exchange);
    }
    exchange.sendResponseHeaders(200, Files.size(file));
    try (OutputStream out = exchange.getResponseBody()) {
      Files.copy(file, out);
    }
  }

  private static String readBody(HttpExchange exchange, int maxBytes) throws IOException {
    byte[] body = exchange.getRequestBody().readNBytes(maxBytes + 1);
    if (body.length > maxBytes) {
      throw new HttpStatusException(
          HttpStatusException.CONTENT_TOO_LARGE,
          "The value exceeds the maximum of " + LimitFormat.formatBytes(maxBytes) + ".");
    }
    return new String(body, UTF_8);
  }

  private <T> List<T> parseJsonArray(String json, Class<T[]> arrayType) {
    try {
      return List.of(jsonMapper.readValue(json, arrayType));
    } catch (JacksonException e) {
      throw new InputException("The request is not a valid JSON array. Reload the page.", e);
    }
  }

  private static void setAttachmentHeaders(HttpExchange exchange) {
    exchange.getResponseHeaders().set("Content-Type", "application/octet-stream");
    exchange.getResponseHeaders().set("Content-Disposition", "attachment");
  }

  private void sendJson(HttpExchange exchange, Object value) throws IOException {
    sendText(exchange, 200, "application/json", jsonMapper.writeValueAsString(value));
  }

  private static void sendText(HttpExchange exchange, int status, String contentType, String text)
      throws IOException {
    byte[] bytes = text.getBytes(UTF_8);
    boolean isHeadRequest = exchange.getRequestMethod().equals("HEAD");
    exchange.getResponseHeaders().set("Content-Type", contentType + "; charset=utf-8");
    exchange.sendResponseHeaders(status, isHeadRequest ? -1 : bytes.length);
    if (!isHeadRequest) {
      exchange.getResponseBody().write(bytes);
      exchange.getResponseBody().flush();
    }
  }

  private static Map<String, String> parseQuery(@Nullable String rawQuery) {
    Map<String, String> query = new HashMap<>();
    for (String pair : Objects.requireNonNullElse(rawQuery, "").split("&", -1)) {
      String[] keyAndValue = pair.split("=", 2);
      query.put(
          keyAndValue[0], keyAndValue.length < 2 ? "" : URLDecoder.decode(keyAndValue[1], UTF_8));
    }
    return query;
  }

  private static HttpStatusException createNotFoundException() {
    return new HttpStatusException(
        HttpStatusException.NOT_FOUND, "No resource exists at this URL.");
  }
}

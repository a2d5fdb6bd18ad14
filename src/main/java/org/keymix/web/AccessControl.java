package org.keymix.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import java.net.URI;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * Authorises requests. Every local user can connect to a loopback port, so each URL path starts
 * with a secret. A cookie is unsuitable, because browsers send it to every port of a host.
 */
final class AccessControl {
  private static final String HOST = "127.0.0.1";

  private final int port;
  private final String secretRootPath = generateSecretPath();
  private final String oneTimeToken = generateSecretPath();
  private final AtomicBoolean oneTimeTokenConsumed = new AtomicBoolean();

  AccessControl(int port) {
    this.port = port;
  }

  URI getAddress() {
    return URI.create("http://" + HOST + ":" + port + secretRootPath);
  }

  /**
   * Returns a single-use URL that redirects to the page. A browser's command line is visible to all
   * local users, so it must not contain the secret root path.
   */
  URI getOneTimeAddress() {
    return getAddress().resolve(oneTimeToken);
  }

  /** Rejects cross-origin requests and, to prevent DNS rebinding, non-loopback host names. */
  void requireSameOrigin(Headers requestHeaders) {
    List<String> hosts = requestHeaders.getOrDefault("Host", List.of());
    String host = hosts.size() == 1 ? hosts.getFirst().toLowerCase(Locale.ROOT) : "";
    if (!host.equals(HOST + ":" + port) && !host.equals("localhost:" + port)) {
      throw new HttpStatusException(
          HttpStatusException.FORBIDDEN,
          "The Host header must be " + HOST + ":" + port + " or localhost:" + port + ".");
    }
    String origin = requestHeaders.getFirst("Origin");
    String fetchSite = requestHeaders.getFirst("Sec-Fetch-Site");
    // Top-level navigation is allowed from any site; cross-origin fetches and embedding are not.
    boolean isNavigation = "document".equals(requestHeaders.getFirst("Sec-Fetch-Dest"));
    if ((origin != null && !origin.equals("http://" + host))
        || (fetchSite != null
            && !isNavigation
            && !fetchSite.equals("same-origin")
            && !fetchSite.equals("none"))) {
      throw new HttpStatusException(
          HttpStatusException.FORBIDDEN, "keymix rejects cross-origin requests.");
    }
  }

  /** Returns true, and invalidates the token, if {@code path} is the unused one-time token. */
  boolean consumeOneTimeToken(String path) {
    return matchesSecret(path, oneTimeToken) && !oneTimeTokenConsumed.getAndSet(true);
  }

  /** Checks that {@code path} starts with the secret root path, and returns the remainder. */
  String authorisePath(String path) {
    if (path.length() < secretRootPath.length()
        || !matchesSecret(path.substring(0, secretRootPath.length()), secretRootPath)) {
      throw new HttpStatusException(
          HttpStatusException.FORBIDDEN,
          "This URL is incomplete or has expired. Use the full URL that keymix printed, or start keymix again.");
    }
    return path.substring(secretRootPath.length());
  }

  private static boolean matchesSecret(String candidate, String secret) {
    return MessageDigest.isEqual(candidate.getBytes(UTF_8), secret.getBytes(UTF_8));
  }

  private static String generateSecretPath() {
    byte[] bytes = new byte[16];
    new SecureRandom().nextBytes(bytes);
    return "/" + HexFormat.of().formatHex(bytes) + "/";
  }
}

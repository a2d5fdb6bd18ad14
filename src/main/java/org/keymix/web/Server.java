package org.keymix.web;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.keymix.run.InputException;
import org.keymix.run.Monitor;

/**
 * Serves the page on the loopback address. Closing it cancels all jobs and deletes its temporary
 * files.
 */
public final class Server implements AutoCloseable {
  private static final Duration IDLE_TIMEOUT = Duration.ofHours(1);
  private static final int POLL_INTERVAL_MS = 200;

  private final HttpServer httpServer;
  private final TempDirectory tempDirectory;
  private final AccessControl accessControl;
  private final SessionState session;
  private final ExecutorService requestExecutor =
      Executors.newCachedThreadPool(createDaemonThreadFactory("keymix-http"));
  private final CountDownLatch quitLatch = new CountDownLatch(1);

  /** Accumulated in poll intervals, so that time in system suspend is excluded. */
  private final AtomicLong idleTimeMs = new AtomicLong();

  private Server(
      HttpServer httpServer, TempDirectory tempDirectory, UploadStore.UploadLimits limits) {
    this.httpServer = httpServer;
    this.tempDirectory = tempDirectory;
    accessControl = new AccessControl(getSocketAddress().getPort());
    session = new SessionState(tempDirectory, limits);
    httpServer.createContext(
        "/",
        new RequestRouter(accessControl, session, () -> idleTimeMs.set(0), quitLatch::countDown));
    httpServer.setExecutor(requestExecutor);
    httpServer.start();
  }

  /** Starts the server on {@code port}, or on an ephemeral port if {@code port} is 0. */
  public static Server startServer(int port) {
    return startServer(
        port, Path.of(System.getProperty("java.io.tmpdir")), UploadStore.UploadLimits.DEFAULT);
  }

  static Server startServer(int port, Path tempParentDirectory, UploadStore.UploadLimits limits) {
    // Without TCP_NODELAY, each short response waits up to 40 ms for the ACK of its headers.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    HttpServer httpServer;
    try {
      InetAddress loopback = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
      httpServer = HttpServer.create(new InetSocketAddress(loopback, port), 0);
    } catch (IOException | IllegalArgumentException e) {
      throw new InputException(
          "Cannot listen on port %s (%s). Choose another --port, or omit the option."
              .formatted(port, e.getMessage()),
          e);
    }
    try {
      return new Server(httpServer, new TempDirectory(tempParentDirectory), limits);
    } catch (IOException e) {
      httpServer.stop(0);
      throw new InputException(
          "Cannot write to the temporary directory %s. Check that it exists and has free space."
              .formatted(tempParentDirectory),
          e);
    }
  }

  /**
   * Returns the page's URL, which contains the secret that gives any local user access to the data.
   */
  public URI getAddress() {
    return accessControl.getAddress();
  }

  /** Returns a single-use URL of the page, which is safe to pass as a command-line argument. */
  public URI getOneTimeAddress() {
    return accessControl.getOneTimeAddress();
  }

  InetSocketAddress getSocketAddress() {
    return httpServer.getAddress();
  }

  /**
   * Blocks until Quit, cancellation by {@code monitor}, or one hour without a request. Returns the
   * shutdown message.
   */
  public String awaitShutdown(Monitor monitor) {
    return awaitShutdown(monitor, IDLE_TIMEOUT);
  }

  String awaitShutdown(Monitor monitor, Duration idleTimeout) {
    try {
      while (!monitor.cancelled() && !quitLatch.await(POLL_INTERVAL_MS, TimeUnit.MILLISECONDS)) {
        if (session.hasActiveJob()) {
          idleTimeMs.set(0);
        } else if (idleTimeMs.addAndGet(POLL_INTERVAL_MS) > idleTimeout.toMillis()) {
          return "Server stopped: no request within the idle timeout of "
              + idleTimeout.toMinutes()
              + " minutes.";
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return "Stopped.";
  }

  @Override
  public void close() {
    httpServer.stop(0);
    requestExecutor.shutdownNow();
    try (tempDirectory) {
      // An upload that is being extracted must not write after its directory has been deleted.
      var _ = requestExecutor.awaitTermination(5, TimeUnit.SECONDS);
      session.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  static ThreadFactory createDaemonThreadFactory(String threadName) {
    return task -> {
      Thread thread = new Thread(task, threadName);
      thread.setDaemon(true);
      return thread;
    };
  }
}

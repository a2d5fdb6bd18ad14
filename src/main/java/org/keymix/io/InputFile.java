package org.keymix.io;

import com.glaforge.i18n.io.SmartEncodingInputStream;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringWriter;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.jspecify.annotations.Nullable;
import org.keymix.run.InputException;
import org.keymix.run.Monitor;
import org.keymix.util.LimitFormat;

/** One input file on disk, in a zip or in memory. It can be reopened from any thread. */
public final class InputFile {
  /** Opens a stream at the first byte. */
  @FunctionalInterface
  public interface StreamOpener {
    InputStream openStream() throws IOException;
  }

  private static final int MAX_TEXT_BYTES = 1 << 30;
  private static final int MAX_TEXT_CHARS = 20_000_000;

  private final String name;
  private final StreamOpener opener;
  // Cached, because detection reads the entire file.
  private volatile @Nullable Charset detectedCharset;
  private final Charset defaultCharset;

  public InputFile(String name, StreamOpener opener) {
    this(name, opener, Charset.forName("windows-1252"));
  }

  private InputFile(String name, StreamOpener opener, Charset defaultCharset) {
    this.defaultCharset = defaultCharset;
    this.name = name;
    this.opener = opener;
  }

  public static InputFile of(Path file) {
    return new InputFile(file.toString(), () -> Files.newInputStream(file));
  }

  public static InputFile of(String name, byte[] content) {
    return new InputFile(name, () -> new ByteArrayInputStream(content));
  }

  public static InputFile of(String name, String text) {
    return of(name, text.getBytes(StandardCharsets.UTF_8));
  }

  /** Returns a view of this file whose reads throw once {@code monitor} is cancelled. */
  public InputFile withCancellation(Monitor monitor) {
    return new InputFile(
        name,
        () ->
            new FilterInputStream(openStream()) {
              @Override
              public int read(byte[] bytes, int offset, int length) throws IOException {
                monitor.check();
                return in.read(bytes, offset, length);
              }
            },
        defaultCharset);
  }

  /** Returns a view of this file that is decoded as {@code charset} unless it is Unicode. */
  public InputFile withDefaultCharset(Charset charset) {
    return new InputFile(name, opener, charset);
  }

  /** The name for messages: the path as the user gave it, or {@code logs.zip/entry}. */
  public String getName() {
    return name;
  }

  /** The name without its directory. */
  public String getFileName() {
    return name.substring(Math.max(name.lastIndexOf('/'), name.lastIndexOf('\\')) + 1);
  }

  /** The name without its directory and extension. */
  public String getBaseName() {
    String file = getFileName();
    int dot = file.lastIndexOf('.');
    return dot > 0 ? file.substring(0, dot) : file;
  }

  /** The extension in lower case and without its dot, or the empty string. */
  public String getExtension() {
    return getFileName()
        .substring(getBaseName().length())
        .replace(".", "")
        .toLowerCase(Locale.ROOT);
  }

  /** Opens an unbuffered byte stream. */
  public InputStream openStream() throws IOException {
    return opener.openStream();
  }

  /** Opens a reader in the detected encoding, skipping any byte-order mark. */
  public Reader openText() throws IOException {
    Charset charset = detectedCharset;
    if (charset == null) {
      int byteCount = getByteCount();
      if (byteCount > MAX_TEXT_BYTES) {
        throw createError(
            "the file is larger than the limit of "
                + LimitFormat.formatBytes(MAX_TEXT_BYTES)
                + ". Split it into several files.");
      }
      // The library inspects one read into its buffer, which must be larger than the file.
      try (InputStream in = new BufferedInputStream(openStream())) {
        charset =
            new SmartEncodingInputStream(
                    in,
                    byteCount + SmartEncodingInputStream.BUFFER_LENGTH_2KB,
                    defaultCharset,
                    false)
                .getEncoding();
      }
      detectedCharset = charset;
    }
    return new InputStreamReader(
        BOMInputStream.builder()
            .setInputStream(openStream())
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get(),
        charset.equals(StandardCharsets.US_ASCII) ? defaultCharset : charset);
  }

  /**
   * The code page in which {@link #openText} decoded non-ASCII bytes; empty for Unicode and ASCII.
   */
  public Optional<Charset> findAssumedCodePage() {
    return Optional.ofNullable(detectedCharset).filter(defaultCharset::equals);
  }

  /**
   * A lower bound on the bytes allocated by {@link #openText}, which temporarily holds the content.
   */
  public long estimateReadMemory() {
    try {
      int size = getByteCount();
      return size > MAX_TEXT_BYTES ? 0 : size;
    } catch (IOException reportedOnRead) {
      return 0;
    }
  }

  private int getByteCount() throws IOException {
    try (InputStream in = openStream()) {
      return in.available();
    }
  }

  /** Reads an entire text or word list, with line endings normalised to LF. */
  public String readText() {
    StringWriter buffer = new StringWriter();
    try (Reader in = openText()) {
      if (IOUtils.copyLarge(in, buffer, 0, MAX_TEXT_CHARS + 1L) > MAX_TEXT_CHARS) {
        throw createError(
            "the text is longer than "
                + LimitFormat.formatCount(MAX_TEXT_CHARS)
                + " characters. Use one file per text.");
      }
    } catch (IOException e) {
      throw createReadError(e);
    }
    String text = buffer.toString();
    if (text.contains("\0")) {
      throw createError("this is not plain text. Save it as a .txt file in UTF-8.");
    }
    return text.replace("\r\n", "\n").replace('\r', '\n');
  }

  /** Returns the first {@code length} bytes, or all bytes of a shorter file. */
  public byte[] readPrefix(int length) {
    try (InputStream in = openStream()) {
      return in.readNBytes(length);
    } catch (IOException e) {
      throw createReadError(e);
    }
  }

  /** Returns an exception that names this file. */
  public InputException createError(String causeAndRemedy) {
    return new InputException(name + ": " + causeAndRemedy, null, name);
  }

  /** Returns an exception that names this file and the one-based {@code line}. */
  public InputException createError(long line, String causeAndRemedy) {
    return new InputException(name + ", line " + line + ": " + causeAndRemedy, null, name);
  }

  /** Returns the exception for an I/O failure on this file. */
  public InputException createReadError(IOException e) {
    String detail;
    if (e instanceof NoSuchFileException) {
      detail = "there is no such file or directory. Check the spelling of the path.";
    } else if (e instanceof AccessDeniedException) {
      detail = "permission to read it was denied. Close it in other programs, or copy it first.";
    } else {
      detail = "it cannot be read (" + e.getMessage() + "). Save or copy it again.";
    }
    return new InputException(name + ": " + detail, e, name);
  }

  @Override
  public String toString() {
    return name;
  }
}

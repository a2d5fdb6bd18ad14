package org.keymix.table.read;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import java.util.zip.ZipOutputStream;
import org.keymix.io.InputFile;

/**
 * Rewrites the two features of Strict Open XML that fastexcel rejects: its namespaces, and cells
 * with ISO dates.
 */
final class StrictWorkbookConverter {
  private static final long MAX_UNPACKED_BYTES = 2L << 30;
  private static final int MAX_TAG_BYTES = 1 << 16;

  private StrictWorkbookConverter() {}

  static byte[] convertWorkbook(InputFile source) throws IOException {
    ByteArrayOutputStream converted = new ByteArrayOutputStream();
    try (ZipInputStream in = new ZipInputStream(new BufferedInputStream(source.openStream()));
        ZipOutputStream out = new ZipOutputStream(converted)) {
      out.setLevel(Deflater.BEST_SPEED);
      long remainingBytes = MAX_UNPACKED_BYTES;
      for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
        out.putNextEntry(new ZipEntry(entry.getName()));
        remainingBytes -= convertPart(in, out, remainingBytes);
      }
    }
    return converted.toByteArray();
  }

  /**
   * Converts one part in chunks that end at a tag boundary, and returns its size in bytes. ISO
   * 8859-1 preserves every byte.
   */
  private static long convertPart(InputStream in, OutputStream out, long maxBytes)
      throws IOException {
    long byteCount = 0;
    String pending = "";
    for (byte[] chunk = in.readNBytes(MAX_TAG_BYTES);
        chunk.length > 0;
        chunk = in.readNBytes(MAX_TAG_BYTES)) {
      byteCount += chunk.length;
      if (byteCount > maxBytes) {
        throw new IOException("the workbook unpacks to more than " + MAX_UNPACKED_BYTES + " bytes");
      }
      String text = pending + new String(chunk, StandardCharsets.ISO_8859_1);
      int end = Math.max(text.lastIndexOf('>') + 1, text.length() - MAX_TAG_BYTES);
      out.write(convertTags(text.substring(0, end)).getBytes(StandardCharsets.ISO_8859_1));
      pending = text.substring(end);
    }
    out.write(pending.getBytes(StandardCharsets.ISO_8859_1));
    return byteCount;
  }

  private static String convertTags(String xml) {
    return xml.replace(
            "http://purl.oclc.org/ooxml/officeDocument/relationships",
            "http://schemas.openxmlformats.org/officeDocument/2006/relationships")
        .replace(
            "http://purl.oclc.org/ooxml/spreadsheetml/main",
            "http://schemas.openxmlformats.org/spreadsheetml/2006/main")
        .replaceAll(" t=\"d\"(?=[^<>]{0,200}>)", " t=\"str\"");
  }
}

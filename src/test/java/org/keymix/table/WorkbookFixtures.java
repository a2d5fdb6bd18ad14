package org.keymix.table;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Small zips and xlsx workbooks for tests. */
public final class WorkbookFixtures {
  private static final String RELATIONSHIP_NAMESPACE =
      "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

  private WorkbookFixtures() {}

  /** Returns a workbook from each sheet's name and its rows, with | between the cells. */
  public static byte[] of(String... namesAndRows) {
    Map<String, byte[]> parts = new LinkedHashMap<>();
    StringBuilder sheets = new StringBuilder();
    StringBuilder relations = new StringBuilder();
    for (int i = 1; i <= namesAndRows.length / 2; i++) {
      sheets.append(
          "<sheet name='%s' sheetId='%s' r:id='r%s'/>".formatted(namesAndRows[2 * i - 2], i, i));
      relations.append(
          "<Relationship Id='r%s' Type='%s/worksheet' Target='worksheets/sheet%s.xml'/>"
              .formatted(i, RELATIONSHIP_NAMESPACE, i));
      parts.put("xl/worksheets/sheet" + i + ".xml", buildSheetXml(namesAndRows[2 * i - 1]));
    }
    parts.put(
        "[Content_Types].xml",
        ("<Types><Override PartName='/xl/workbook.xml' ContentType='application/"
                + "vnd.openxmlformats-officedocument.spreadsheetml.sheet.main+xml'/></Types>")
            .getBytes(UTF_8));
    parts.put(
        "xl/workbook.xml",
        ("<workbook xmlns:r='"
                + RELATIONSHIP_NAMESPACE
                + "'><sheets>"
                + sheets
                + "</sheets></workbook>")
            .getBytes(UTF_8));
    parts.put(
        "xl/_rels/workbook.xml.rels",
        ("<Relationships>" + relations + "</Relationships>").getBytes(UTF_8));
    return buildZip(parts, UTF_8);
  }

  private static byte[] buildSheetXml(String rows) {
    StringBuilder xml = new StringBuilder("<worksheet><sheetData>");
    int line = 0;
    for (String row : rows.lines().toList()) {
      xml.append("<row r='").append(++line).append("'>");
      char column = 'A';
      for (String cell : row.split("\\|", -1)) {
        String cellTagPrefix = "<c r='" + column++ + line + "'";
        if (cell.matches("[0-9.E-]+")) {
          xml.append(cellTagPrefix).append("><v>").append(cell).append("</v></c>");
        } else if (cell.matches("TRUE|FALSE")) {
          xml.append(cellTagPrefix)
              .append(" t='b'><v>")
              .append(cell.equals("TRUE") ? 1 : 0)
              .append("</v></c>");
        } else if (!cell.isEmpty()) {
          xml.append(cellTagPrefix)
              .append(" t='inlineStr'><is><t>")
              .append(cell)
              .append("</t></is></c>");
        }
      }
      xml.append("</row>");
    }
    return xml.append("</sheetData></worksheet>").toString().getBytes(UTF_8);
  }

  public static byte[] buildZip(Map<String, byte[]> entries, Charset nameCharset) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(bytes, nameCharset)) {
      for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
        zip.putNextEntry(new ZipEntry(entry.getKey()));
        zip.write(entry.getValue());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }
}

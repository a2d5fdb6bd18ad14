package org.keymix.report.document;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.LocalDateTime;
import java.util.List;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.keymix.report.markup.MarkupBuilder;
import org.keymix.util.ClasspathResources;

/** The ZIP container of a Word document (ECMA-376 part 2), with its styles, footer and images. */
final class DocxPackage {
  static final String RELATIONSHIPS_NAMESPACE =
      "http://schemas.openxmlformats.org/officeDocument/2006/relationships";

  private static final String PACKAGE_NAMESPACE = "http://schemas.openxmlformats.org/package/2006/";
  private static final String CONTENT_TYPE_PREFIX =
      "application/vnd.openxmlformats-officedocument.wordprocessingml.";
  private static final String XML_DECLARATION = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n";
  private static final List<String> FIXED_PARTS =
      List.of("styles", "numbering", "settings", "footer");
  private static final List<String> FIXED_XML =
      FIXED_PARTS.stream()
          .map(part -> ClasspathResources.readText(DocxPackage.class, "word-" + part + ".xml"))
          .toList();

  // A fixed timestamp makes the output byte-for-byte reproducible.
  private static final LocalDateTime ENTRY_TIMESTAMP = LocalDateTime.of(2000, 1, 1, 0, 0);

  private DocxPackage() {}

  /** {@code images} get the relationship IDs image1, image2, ...; a fixed part's ID is its name. */
  static byte[] buildPackage(String document, List<byte[]> images) {
    MarkupBuilder contentTypes =
        new MarkupBuilder().openElement("Types", "xmlns", PACKAGE_NAMESPACE + "content-types");
    String relationshipsContentType = "application/vnd.openxmlformats-package.relationships+xml";
    contentTypes.addEmptyElement(
        "Default", "Extension", "rels", "ContentType", relationshipsContentType);
    contentTypes.addEmptyElement("Default", "Extension", "png", "ContentType", "image/png");
    addContentTypeOverride(contentTypes, "document", "document.main");
    MarkupBuilder rootRelationships =
        addRelationship(openRelationships(), "document", "officeDocument", "word/document.xml");
    MarkupBuilder partRelationships = openRelationships();
    for (String part : FIXED_PARTS) {
      addContentTypeOverride(contentTypes, part, part);
      addRelationship(partRelationships, part, part, part + ".xml");
    }
    for (int i = 1; i <= images.size(); i++) {
      addRelationship(partRelationships, "image" + i, "image", "media/image" + i + ".png");
    }
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    try (ZipOutputStream zip = new ZipOutputStream(file)) {
      zip.setLevel(Deflater.BEST_SPEED);
      addEntry(zip, "[Content_Types].xml", contentTypes.buildMarkup());
      addEntry(zip, "_rels/.rels", rootRelationships.buildMarkup());
      addEntry(zip, "word/document.xml", document);
      addEntry(zip, "word/_rels/document.xml.rels", partRelationships.buildMarkup());
      for (int i = 0; i < FIXED_PARTS.size(); i++) {
        addEntry(zip, "word/" + FIXED_PARTS.get(i) + ".xml", FIXED_XML.get(i));
      }
      zip.setLevel(Deflater.NO_COMPRESSION);
      for (int i = 1; i <= images.size(); i++) {
        addEntry(zip, "word/media/image" + i + ".png", images.get(i - 1));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return file.toByteArray();
  }

  private static void addContentTypeOverride(MarkupBuilder contentTypes, String part, String type) {
    contentTypes.addEmptyElement(
        "Override",
        "PartName",
        "/word/" + part + ".xml",
        "ContentType",
        CONTENT_TYPE_PREFIX + type + "+xml");
  }

  private static MarkupBuilder openRelationships() {
    return new MarkupBuilder()
        .openElement("Relationships", "xmlns", PACKAGE_NAMESPACE + "relationships");
  }

  private static MarkupBuilder addRelationship(
      MarkupBuilder relationships, String id, String type, String target) {
    return relationships.addEmptyElement(
        "Relationship", "Id", id, "Type", RELATIONSHIPS_NAMESPACE + "/" + type, "Target", target);
  }

  private static void addEntry(ZipOutputStream zip, String name, String xml) throws IOException {
    addEntry(zip, name, (XML_DECLARATION + xml).getBytes(UTF_8));
  }

  private static void addEntry(ZipOutputStream zip, String name, byte[] bytes) throws IOException {
    ZipEntry entry = new ZipEntry(name);
    entry.setTimeLocal(ENTRY_TIMESTAMP);
    zip.putNextEntry(entry);
    zip.write(bytes);
    zip.closeEntry();
  }
}

package org.keymix.report.document;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A report's content, independent of the output format. It numbers the tables and figures. */
public final class Document {
  private final String title;
  private final StyledText subtitle;
  private final List<DocumentBlock> body = new ArrayList<>();
  private final List<DocumentBlock> supplement = new ArrayList<>();
  private final Map<String, ExhibitEntry> exhibits = new HashMap<>();
  private final Map<String, Integer> countsByPrefix = new HashMap<>();
  private final boolean isSupplement;
  private final @Nullable Document citedSupplement;

  /** {@code number} counts the exhibits of one type, separately in the body and at the end. */
  private record ExhibitEntry(DocumentBlock.Exhibit exhibit, boolean isInBody, int number) {}

  public Document(String title, StyledText subtitle) {
    this(title, subtitle, false, null);
  }

  private Document(
      String title, StyledText subtitle, boolean isSupplement, @Nullable Document citedSupplement) {
    this.title = title;
    this.subtitle = subtitle;
    this.isSupplement = isSupplement;
    this.citedSupplement = citedSupplement;
  }

  /** Creates the supplement of a manuscript, whose exhibits are all numbered S1, S2, ... */
  public static Document createSupplement(String title, StyledText subtitle) {
    return new Document(title, subtitle, true, null);
  }

  /** Creates a manuscript, whose text can refer to the exhibits of {@code supplement}. */
  public static Document createManuscript(String title, Document supplement) {
    return new Document(title, StyledText.EMPTY, false, supplement);
  }

  /** Returns the supplement if this is a manuscript. */
  public Optional<Document> findSupplement() {
    return Optional.ofNullable(citedSupplement);
  }

  public Optional<DocumentBlock.Exhibit> findExhibit(String id) {
    return Optional.ofNullable(exhibits.get(id)).map(ExhibitEntry::exhibit);
  }

  public void addEquation(StyledText text) {
    body.add(new DocumentBlock.Equation(text));
  }

  public void addSection(String heading) {
    body.add(new DocumentBlock.Heading(1, heading));
  }

  public void addSubsection(String heading) {
    body.add(new DocumentBlock.Heading(2, heading));
  }

  /** Adds a paragraph from {@code template}, in the syntax of {@link StyledText#of}. */
  public void addParagraph(String template, Object... values) {
    addParagraph(StyledText.of(template, values));
  }

  /** Adds a paragraph, unless it is empty. */
  public void addParagraph(StyledText text) {
    if (!text.isEmpty()) {
      body.add(new DocumentBlock.Paragraph(text));
    }
  }

  /** Adds a list, unless it is empty. */
  public void addList(DocumentBlock.ListStyle style, String heading, List<StyledText> items) {
    if (!items.isEmpty()) {
      body.add(new DocumentBlock.ItemList(style, heading, List.copyOf(items)));
    }
  }

  /** Appends a table or figure to the body. */
  public void addExhibit(DocumentBlock.Exhibit exhibit) {
    registerExhibit(exhibit, true);
    body.add(exhibit);
  }

  /** Adds a table or figure to the supplement at the end, as Table S1 and so on. */
  public void addSupplementExhibit(DocumentBlock.Exhibit exhibit) {
    if (supplement.isEmpty()) {
      supplement.add(
          new DocumentBlock.Heading(1, isSupplement ? "Further tables and figures" : "Supplement"));
    }
    registerExhibit(exhibit, false);
    supplement.add(exhibit);
  }

  public String getTitle() {
    return title;
  }

  public StyledText getSubtitle() {
    return subtitle;
  }

  public List<DocumentBlock> getBlocks() {
    List<DocumentBlock> blocks = new ArrayList<>(body);
    blocks.addAll(supplement);
    return blocks;
  }

  public <T extends DocumentBlock> List<T> getBlocks(Class<T> type) {
    return getBlocks().stream().filter(type::isInstance).map(type::cast).toList();
  }

  /** Returns the label of the table or figure with this {@code id}, such as "Table 3". */
  String getLabel(String id) {
    ExhibitEntry entry = exhibits.get(id);
    if (entry == null) {
      return Objects.requireNonNull(citedSupplement, id).getLabel(id);
    }
    String type = getTypeName(entry.exhibit());
    int offset = isSupplement && !entry.isInBody() ? countsByPrefix.getOrDefault(type, 0) : 0;
    return type + (isSupplement || !entry.isInBody() ? " S" : " ") + (offset + entry.number());
  }

  /** Returns the text of {@code span}, or the label of its target if it is a reference. */
  String getDisplayText(StyledText.Span span) {
    return span.styles().contains(StyledText.SpanStyle.REFERENCE)
        ? getLabel(span.text())
        : span.text();
  }

  private static String getTypeName(DocumentBlock.Exhibit exhibit) {
    return exhibit instanceof Figure ? "Figure" : "Table";
  }

  private void registerExhibit(DocumentBlock.Exhibit exhibit, boolean isInBody) {
    int number =
        countsByPrefix.merge(getTypeName(exhibit) + (isInBody ? "" : " S"), 1, Integer::sum);
    if (exhibits.put(exhibit.id(), new ExhibitEntry(exhibit, isInBody, number)) != null) {
      throw new IllegalArgumentException("Duplicate table or figure id: " + exhibit.id() + ".");
    }
  }
}

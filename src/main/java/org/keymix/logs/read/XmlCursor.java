package org.keymix.logs.read;

import static javax.xml.stream.XMLStreamConstants.DTD;
import static javax.xml.stream.XMLStreamConstants.END_ELEMENT;
import static javax.xml.stream.XMLStreamConstants.START_ELEMENT;

import com.ctc.wstx.api.WstxInputProperties;
import com.ctc.wstx.exc.WstxEOFException;
import com.ctc.wstx.exc.WstxIOException;
import com.ctc.wstx.stax.WstxInputFactory;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.keymix.io.InputFile;
import org.keymix.logs.KeystrokeLog;
import org.keymix.logs.KeystrokeLog.XmlElement;
import org.keymix.logs.LogLimits;
import org.keymix.logs.MalformedLogException;
import org.keymix.table.Labels;
import org.keymix.util.LimitFormat;

/** A cursor over the elements of an XML log. No DTD is read, so no entity can be expanded. */
final class XmlCursor {
  private static final WstxInputFactory FACTORY = createFactory();
  private static final String REMEDY = " Copy or export the log again.";

  private static final int MAX_STRAY_BYTE_COUNT = 4096;
  private static final Pattern STRAY_TEXT_PATTERN =
      Pattern.compile("([^<]+)<\\?xml[^>]*>\\s*<log\\b");

  private final XMLStreamReader reader;
  private int retainedElementCount;

  private XmlCursor(XMLStreamReader reader) {
    this.reader = reader;
  }

  /** Reads the log in {@code source}, selecting the format by the root element. */
  static KeystrokeLog readLog(InputFile source) {
    try (InputStream bytes = source.openStream()) {
      int strayByteCount = countStrayBytes(source);
      bytes.skipNBytes(strayByteCount);
      XMLStreamReader reader = FACTORY.createXMLStreamReader(bytes);
      try {
        KeystrokeLog log = new XmlCursor(reader).parseDocument();
        return strayByteCount == 0
            ? log
            : log.withNote(strayByteCount + " bytes before the XML declaration were ignored.");
      } catch (MalformedLogException e) {
        throw source.createError(reader.getLocation().getLineNumber(), e.causeAndRemedy);
      } catch (XMLStreamException e) {
        int line =
            Objects.requireNonNullElse(e.getLocation(), reader.getLocation()).getLineNumber();
        throw source.createError(line, describeParseError(e) + REMEDY);
      } finally {
        reader.close();
      }
    } catch (XMLStreamException e) {
      throw source.createError(1, describeParseError(e) + REMEDY);
    } catch (IOException e) {
      throw source.createReadError(e);
    }
  }

  /** Returns the number of bytes before an idfx's XML declaration; 0 for a byte-order mark. */
  static int countStrayBytes(InputFile source) {
    Matcher matcher =
        STRAY_TEXT_PATTERN.matcher(
            new String(source.readPrefix(MAX_STRAY_BYTE_COUNT), StandardCharsets.ISO_8859_1));
    return matcher.lookingAt() && !matcher.group(1).equals("\u00ef\u00bb\u00bf")
        ? matcher.end(1)
        : 0;
  }

  private KeystrokeLog parseDocument() throws XMLStreamException {
    for (int token = reader.next(); token != START_ELEMENT; token = reader.next()) {
      if (token == DTD) {
        throw new MalformedLogException(
            "it has a DOCTYPE, which loggers do not write and keymix does not support." + REMEDY);
      }
    }
    KeystrokeLog log =
        switch (getName()) {
          case "log" -> new IdfxReader(this).readLog();
          case "LogFile" -> new TranslogReader(this).readLog();
          case "session" -> GeneralAnalysisReader.readXml(this);
          default ->
              throw new MalformedLogException(
                  "this XML is not a keystroke log: its root element is "
                      + Labels.quoteValue(getName())
                      + ". Remove it from the input.");
        };
    while (reader.hasNext()) {
      reader.next(); // The parser rejects a second root element, as in concatenated logs.
    }
    return log;
  }

  /** Replaces the parser's message, which quotes file content that may include a password. */
  private static String describeParseError(XMLStreamException e) {
    String message = Objects.requireNonNullElse(e.getMessage(), "");
    if (e instanceof WstxEOFException || message.startsWith("Unexpected end of input")) {
      return "the file ends in the middle of the log, so it is truncated.";
    }
    if (e.getCause() instanceof CharConversionException) {
      return "the bytes are not in the encoding that the file declares.";
    }
    if (e instanceof WstxIOException) {
      return "it cannot be read (" + message + ").";
    }
    if (message.toLowerCase(Locale.ROOT).contains(") exceeded")) {
      return "the XML exceeds a limit: it nests deeper than "
          + LogLimits.MAX_XML_DEPTH
          + " levels, or has a text of more than "
          + LimitFormat.formatCount(LogLimits.MAX_XML_TEXT_LENGTH)
          + " characters or too many attributes.";
    }
    return "the XML is malformed here: a tag is unclosed or misplaced, or a character is not allowed.";
  }

  private static WstxInputFactory createFactory() {
    WstxInputFactory factory = new WstxInputFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    factory.setProperty(XMLInputFactory.IS_NAMESPACE_AWARE, false);
    // Lazy parsing would report errors as unchecked exceptions from any getter.
    factory.getConfig().doParseLazily(false);
    // Inputlog writes Backspace as &#x8;, which XML 1.0 forbids.
    factory.getConfig().doAllowXml11EscapedCharsInXml10(true);
    factory.setProperty(WstxInputProperties.P_MAX_ELEMENT_DEPTH, LogLimits.MAX_XML_DEPTH);
    factory.setProperty(WstxInputProperties.P_MAX_TEXT_LENGTH, LogLimits.MAX_XML_TEXT_LENGTH);
    return factory;
  }

  /**
   * Advances to the next child of the current element, or consumes its end tag and returns false.
   */
  boolean nextChild() throws XMLStreamException {
    int token = reader.next();
    while (token != START_ELEMENT && token != END_ELEMENT) {
      token = reader.next();
    }
    return token == START_ELEMENT;
  }

  String getName() {
    return reader.getLocalName();
  }

  String getAttribute(String name) {
    return Objects.requireNonNullElse(reader.getAttributeValue(null, name), "");
  }

  /** Consumes the current element and returns its untrimmed text. */
  String readText() throws XMLStreamException {
    return reader.getElementText();
  }

  /** Consumes and discards the current element. */
  void skipElement() throws XMLStreamException {
    while (nextChild()) {
      skipElement();
    }
  }

  /** Consumes the current element and returns it with its descendants. */
  XmlElement readElement() throws XMLStreamException {
    if (++retainedElementCount > LogLimits.MAX_METADATA_ELEMENT_COUNT) {
      throw new MalformedLogException(
          "the metadata have more than "
              + LimitFormat.formatCount(LogLimits.MAX_METADATA_ELEMENT_COUNT)
              + " elements, which is the limit."
              + REMEDY);
    }
    String name = getName();
    Map<String, String> attributes = new LinkedHashMap<>();
    for (int i = 0; i < reader.getAttributeCount(); i++) {
      attributes.put(reader.getAttributeLocalName(i), reader.getAttributeValue(i));
    }
    StringBuilder text = new StringBuilder();
    List<XmlElement> children = new ArrayList<>();
    for (int token = reader.next(); token != END_ELEMENT; token = reader.next()) {
      if (token == START_ELEMENT) {
        children.add(readElement());
      } else if (reader.isCharacters() || token == XMLStreamReader.CDATA) {
        text.append(reader.getText());
      }
    }
    return new XmlElement(name, attributes, text.toString(), children);
  }
}

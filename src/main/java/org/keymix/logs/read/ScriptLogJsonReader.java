package org.keymix.logs.read;

import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.keymix.io.InputFile;
import org.keymix.logs.KeystrokeLog;
import org.keymix.logs.LogAnomaly;
import org.keymix.logs.LogEvent;
import org.keymix.logs.LogEvent.FinalText;
import org.keymix.logs.LogEvent.KeyPress;
import org.keymix.logs.LogEvent.PressKind;
import org.keymix.logs.MalformedLogException;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Reads the JSON of ScriptLog (events) and WebScriptLog (text snapshots). */
final class ScriptLogJsonReader {
  private static final Pattern SIGNATURE =
      Pattern.compile(
          "(?s)\\s*[\\[{].*\"(id_code|tokensInFinalText|eventID|header_records|text_records)\"\\s*:.*");
  private static final JsonMapper MAPPER = new JsonMapper();
  private static final double MAX_CHANGE_DELAY_MS = 50;

  private ScriptLogJsonReader() {}

  static boolean matchesPrefix(String prefix) {
    return SIGNATURE.matcher(prefix).matches();
  }

  static KeystrokeLog readLog(InputFile source) {
    try {
      JsonNode root = MAPPER.readTree(source.readText());
      return root.isArray() ? readEvents(root) : readSnapshots(root.required("text_records"));
    } catch (JacksonException | IllegalArgumentException e) {
      throw source.createError(
          "this ScriptLog JSON is truncated, malformed or lacks a required field. Copy or export the log again.");
    } catch (MalformedLogException e) {
      throw source.createError(e.causeAndRemedy);
    }
  }

  private static KeystrokeLog readEvents(JsonNode root) {
    EditEventList edits = new EditEventList();
    LogFieldParser parser = new LogFieldParser();
    long origin = root.path(0).path(0).path("startTime").asLong(0);
    double pressTime = Double.NaN;
    int keyCode = 0;
    String initialText = root.path(0).path(0).path("initialText").asString("");
    long textLength = initialText.length();
    if (textLength > 0) {
      edits.addEvent(new LogEvent.TextReplacement(0, 0, initialText, ""));
    }
    for (JsonNode event : root.required(1)) {
      double time = (event.required("when").asLong() - origin) / 1e6;
      String type = event.required("event").asString();
      switch (type) {
        case "<keyPressed>" -> {
          keyCode = event.required("keyCode").asInt();
          PressKind kind =
              switch (keyCode) {
                case 16, 17, 18, 157, 65406 -> PressKind.MODIFIER;
                case 20, 128, 129, 130, 131, 135 -> PressKind.LATCH;
                case 33, 34, 35, 36, 37, 38, 39, 40 -> PressKind.JUMP;
                default -> PressKind.COMMAND;
              };
          edits.addEvent(KeyPress.of(kind, time));
          pressTime = kind == PressKind.COMMAND ? time : Double.NaN;
        }
        case "<replace>", "<remove>", "<insertString>" -> {
          if (time - pressTime <= MAX_CHANGE_DELAY_MS) {
            time = edits.events.removeLast().time();
          }
          pressTime = Double.NaN;
          String text = event.path("str").asString("");
          int removedCount =
              type.equals("<insertString>")
                  ? 0
                  : Math.max(0, parser.parsePosition(event.path("length").asString(""), "length"));
          textLength += text.length() - removedCount;
          edits.addEdit(
              time,
              parser.parseRequiredPosition(event.required("offset").asString(), "offset"),
              removedCount,
              text,
              keyCode == 127);
        }
        case "<keyReleased>", "<caretUpdate>", "<scrollChange>" -> {}
        default -> {
          edits.addUnknownEvent(type);
          pressTime = Double.NaN;
        }
      }
    }
    // Despite its name, tokensInFinalText counts UTF-16 code units.
    if (root.path(0).path(0).path("tokensInFinalText").asLong(textLength) != textLength) {
      edits.addEvent(new LogEvent.UnknownEvent(LogAnomaly.LENGTH_MISMATCH, ""));
    }
    return KeystrokeLog.of(
        "ScriptLog", "", root.path(0).path(0).path("id_code").asString(""), edits.events);
  }

  private static KeystrokeLog readSnapshots(JsonNode records) {
    Map<Double, String> snapshots = new TreeMap<>();
    records
        .properties()
        .forEach(entry ->
            snapshots.put(Double.parseDouble(entry.getKey()), entry.getValue().asString()));
    EditEventList edits = new EditEventList();
    String previous = "";
    int caret = 0;
    for (Map.Entry<Double, String> snapshot : snapshots.entrySet()) {
      String text = snapshot.getValue();
      if (text.equals(previous)) {
        continue;
      }
      int commonLength = Math.min(text.length(), previous.length());
      // Within a run of equal characters the offset is ambiguous, so match the suffix after the
      // caret first.
      int suffix =
          countCommonSuffix(previous, text, Math.min(commonLength, previous.length() - caret));
      int prefix = 0;
      while (prefix < commonLength - suffix && text.charAt(prefix) == previous.charAt(prefix)) {
        prefix++;
      }
      suffix = countCommonSuffix(previous, text, commonLength - prefix);
      edits.addEdit(
          snapshot.getKey(),
          prefix,
          previous.length() - suffix - prefix,
          text.substring(prefix, text.length() - suffix),
          prefix == caret);
      caret = text.length() - suffix;
      previous = text;
    }
    edits.addEvent(new FinalText(previous));
    return KeystrokeLog.of("WebScriptLog", "", "", edits.events);
  }

  private static int countCommonSuffix(String first, String second, int maxCount) {
    int count = 0;
    while (count < maxCount
        && first.charAt(first.length() - 1 - count) == second.charAt(second.length() - 1 - count)) {
      count++;
    }
    return count;
  }
}

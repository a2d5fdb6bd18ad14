package org.keymix.logs;

import java.text.Normalizer;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.keymix.logs.LogEvent.PressKind;
import org.keymix.table.Labels;

/** Maps the key names of Windows, Inputlog, browsers and PsychoPy to their effects. */
public final class KeyMap {
  public static final String US_SHIFTED = "~!@#$%^&*()_+{}|:\"<>?";
  private static final String US_UNSHIFTED = "`1234567890-=[]\\;',./";
  private static final Map<String, Keystroke> KEYSTROKES_BY_NAME = new HashMap<>();
  private static final Keystroke[] LATIN1_KEYSTROKES = new Keystroke[256];
  private static final Keystroke COMMAND_KEY = of(PressKind.COMMAND);
  private static final Keystroke DEAD_KEY = of(PressKind.LATCH);

  /**
   * The effect of an unmodified key. While a key with {@code isShortcutModifier} is held, other
   * keys are shortcuts.
   */
  public record Keystroke(PressKind kind, String text, boolean isShortcutModifier) {}

  static {
    for (char c = 0; c < LATIN1_KEYSTROKES.length; c++) {
      boolean isControl = Character.isISOControl(c) && c != '\n' && c != '\t';
      LATIN1_KEYSTROKES[c] =
          isControl ? COMMAND_KEY : new Keystroke(PressKind.CHARACTER, String.valueOf(c), false);
    }
    LATIN1_KEYSTROKES['\r'] = LATIN1_KEYSTROKES['\n'];
    LATIN1_KEYSTROKES['\b'] = of(PressKind.BACKSPACE);
    registerNames(LATIN1_KEYSTROKES['\n'], "return enter numenter numpadenter");
    registerNames(LATIN1_KEYSTROKES['\t'], "tab");
    registerNames(LATIN1_KEYSTROKES[' '], "space spacebar");
    registerNames(of(PressKind.BACKSPACE), "back backspace bksp");
    registerNames(of(PressKind.DELETE), "delete del");
    registerNames(
        of(PressKind.MODIFIER),
        "shift lshift rshift shiftleft shiftright leftshift rightshift"
            + " altgr altgraph ralt rmenu altright option loption roption");
    registerNames(
        new Keystroke(PressKind.MODIFIER, "", true),
        "control ctrl lcontrol rcontrol lctrl rctrl controlleft controlright alt lalt altleft"
            + " menu lmenu win lwin rwin lwindows rwindows meta metaleft metaright os"
            + " command lcommand rcommand");
    registerNames(DEAD_KEY, "capital capslock caps dead compose");
    registerNames(of(PressKind.LEFT), "left arrowleft leftarrow");
    registerNames(of(PressKind.RIGHT), "right arrowright rightarrow");
    registerNames(
        of(PressKind.JUMP),
        "up down arrowup arrowdown uparrow downarrow home end prior next pageup pagedown"
            + " click leftclick rightclick middleclick unknownclick mousedown");
    registerNames(of(PressKind.EDIT), "cut paste undo redo");
    registerNames(of(PressKind.LEFT), "arwleft");
    registerNames(of(PressKind.RIGHT), "arwright");
    registerNames(of(PressKind.JUMP), "arwup arwdown pgup pgdown pgdn");
    registerNames(
        of(PressKind.COMMAND),
        "escape esc insert numlock numlk scrolllock printscreen contextmenu pause");
    for (int i = 1; i <= 24; i++) {
      registerNames(of(PressKind.COMMAND), "f" + i);
    }
    for (char c = '0'; c <= '9'; c++) {
      registerNames(LATIN1_KEYSTROKES[c], "numpad%c num%<c digit%<c".formatted(c));
    }
    for (char c = 'a'; c <= 'z'; c++) {
      registerNames(LATIN1_KEYSTROKES[c], "key" + c);
    }
    String[] punctuationPairs = {
      "dash",
      "-",
      "hyphen",
      "-",
      "equals",
      "=",
      "openbracket",
      "[",
      "closebracket",
      "]",
      "backquote",
      "`",
      "numadd",
      "+",
      "period",
      ".",
      "comma",
      ",",
      "semicolon",
      ";",
      "colon",
      ":",
      "apostrophe",
      "'",
      "quote",
      "'",
      "doublequote",
      "\"",
      "minus",
      "-",
      "equal",
      "=",
      "plus",
      "+",
      "slash",
      "/",
      "backslash",
      "\\",
      "question",
      "?",
      "exclamation",
      "!",
      "bracketleft",
      "[",
      "bracketright",
      "]",
      "parenleft",
      "(",
      "parenright",
      ")",
      "grave",
      "`"
    };
    for (int i = 0; i < punctuationPairs.length; i += 2) {
      registerNames(LATIN1_KEYSTROKES[punctuationPairs[i + 1].charAt(0)], punctuationPairs[i]);
    }
  }

  private KeyMap() {}

  /** Whether {@code name} is a character or a registered key name. */
  public static boolean isKnownKey(String name) {
    return isCharacter(name)
        || lookUpKey(name).kind() != PressKind.COMMAND
        || KEYSTROKES_BY_NAME.containsKey(Labels.toNameKey(name));
  }

  /**
   * Returns the event for an unknown key. Only a name such as NUM_LK, which is not typed text, is
   * shown.
   */
  public static LogEvent createUnknownKeyEvent(String name) {
    return new LogEvent.UnknownEvent(
        name.isEmpty() ? LogAnomaly.MISSING_KEY : LogAnomaly.UNKNOWN_KEY,
        name.matches("[A-Z]{2,10}_[A-Z]{1,10}") ? name : "");
  }

  /** Returns {@code text} as typed with Shift on a US layout. */
  public static String applyUsShift(String text) {
    int index = text.length() == 1 ? US_UNSHIFTED.indexOf(text) : -1;
    return index < 0 ? text.toUpperCase(Locale.ROOT) : US_SHIFTED.substring(index, index + 1);
  }

  /** Returns the name of a JavaScript {@code keyCode} on a US layout, or empty if unknown. */
  public static String getKeyCodeName(int keyCode) {
    if (keyCode == ' '
        || (keyCode >= '0' && keyCode <= '9')
        || (keyCode >= 'A' && keyCode <= 'Z')) {
      return Character.toString(Character.toLowerCase(keyCode));
    }
    return switch (keyCode) {
      case 8 -> "backspace";
      case 9 -> "tab";
      case 13 -> "enter";
      case 16 -> "shift";
      case 17 -> "ctrl";
      case 18 -> "alt";
      case 20 -> "capslock";
      case 33, 34, 35, 36, 38, 40 -> "home";
      case 37 -> "left";
      case 39 -> "right";
      case 46 -> "delete";
      case 59 -> ";";
      case 61 -> "=";
      case 173 -> "-";
      case 186, 187, 188, 189, 190, 191, 192 -> String.valueOf(";=,-./`".charAt(keyCode - 186));
      case 219, 220, 221, 222 -> String.valueOf("[\\]'".charAt(keyCode - 219));
      default -> "";
    };
  }

  /** Returns the keystroke for {@code name}, which is a key name or the inserted character. */
  public static Keystroke lookUpKey(String name) {
    if (isCharacter(name)) {
      return getCharacterKeystroke(name);
    }
    String normalisedName = Labels.toNameKey(Normalizer.normalize(name, Normalizer.Form.NFKC));

    String unprefixedName = normalisedName.substring(name.startsWith("VK_") ? 2 : 0);
    // A punctuation key logged by its OEM code inserted no character, so it is a dead key.
    return KEYSTROKES_BY_NAME.getOrDefault(
        unprefixedName, unprefixedName.startsWith("oem") ? DEAD_KEY : COMMAND_KEY);
  }

  /** Returns the effect of the key {@code name} while Ctrl or Command is held. */
  public static PressKind getShortcutKind(String name) {
    String letter = name.substring(name.startsWith("VK_") ? 3 : 0).toLowerCase(Locale.ROOT);
    return switch (letter) {
      case "v", "x", "y", "z" -> PressKind.EDIT;
      case "a" -> PressKind.JUMP;
      default ->
          switch (lookUpKey(name).kind()) {
            case BACKSPACE, DELETE, EDIT -> PressKind.EDIT;
            case LEFT, RIGHT, JUMP -> PressKind.JUMP;
            case MODIFIER -> PressKind.MODIFIER;
            default -> PressKind.COMMAND;
          };
    };
  }

  /** Whether {@code text} is one code point, optionally followed by combining marks. */
  public static boolean isCharacter(String text) {
    if (text.isEmpty()) {
      return false;
    }
    for (int i = Character.charCount(text.codePointAt(0)); i < text.length(); i++) {
      if (Character.getType(text.charAt(i)) != Character.NON_SPACING_MARK) {
        return false;
      }
    }
    return true;
  }

  /**
   * Returns the keystroke for {@code name} while Ctrl is held. Ctrl+Alt inserts symbols but no
   * ASCII letters.
   */
  public static Keystroke lookUpKeyWithControl(String name) {
    Keystroke key = lookUpKey(name);
    boolean isSymbol =
        key.kind() == PressKind.CHARACTER
            && key.text().charAt(0) > ' '
            && !isAsciiLetter(key.text());
    return isSymbol ? key : of(getShortcutKind(name));
  }

  public static Keystroke getCharacterKeystroke(String text) {
    String letter = composeCharacter(text);
    boolean isLatin1 = letter.length() == 1 && letter.charAt(0) < LATIN1_KEYSTROKES.length;
    return isLatin1
        ? LATIN1_KEYSTROKES[letter.charAt(0)]
        : new Keystroke(PressKind.CHARACTER, letter, false);
  }

  /**
   * Normalises an accented character to NFC, so that its length does not depend on how the log was
   * saved.
   */
  public static String composeCharacter(String text) {
    return text.length() > 1 && isCharacter(text)
        ? Normalizer.normalize(text, Normalizer.Form.NFC)
        : text;
  }

  public static Keystroke of(PressKind kind) {
    return new Keystroke(kind, "", false);
  }

  private static boolean isAsciiLetter(String text) {
    return text.charAt(0) < 128 && Character.isLetter(text.charAt(0));
  }

  private static void registerNames(Keystroke key, String names) {
    for (String name : names.split(" ", -1)) {
      KEYSTROKES_BY_NAME.put(name, key);
    }
  }
}

package org.keymix.table.read;

import java.util.List;
import org.keymix.table.ColumnNames;
import org.keymix.table.Labels;

/** The role of a table column, and the column names recognised for it. */
@SuppressWarnings("ImmutableEnumChecker") // The lists come from List.of.
public enum ColumnRole {
  PARTICIPANT(
      ColumnNames.PARTICIPANT,
      "participant participants participantid participantno participantnr participantnumber"
          + " participantcode ppt pptid pp ppn ppnr subject subjectid subjectno subjectnr"
          + " subjectnumber subj subjid subno subid writer writerid vp vpn proefpersoon deelnemer"
          + " teilnehmer deltaker participante",
      "id pid sub student studentid pupil"),
  IKI(
      ColumnNames.IKI,
      "iki ikis ikims ikiinms ikisec ikiseconds iksi interkeyinterval interkeyintervalms"
          + " interkeystrokeinterval interkeystrokeintervalms transitiondur transitionduration"
          + " transitiondurationms transitiontime",
      "interval intervalms pause pausems pausetime pauseduration duration durationms latency"),
  LOCATION(
      ColumnNames.LOCATION,
      "location loc textlocation pauselocation transitionlocation transitiontype",
      ""),
  COMPONENT(ColumnNames.COMPONENT, "component taskcomponent copytaskcomponent", "comp"),
  EDIT(ColumnNames.EDIT, "edit isedit edited editing", "");

  /** The value of {@code --column} that assigns no column to a role. */
  static final String NO_COLUMN = "none";

  private final String columnName;
  private final List<String> standardNames;
  private final List<String> ambiguousNames;

  ColumnRole(String columnName, String standardNames, String ambiguousNames) {
    this.columnName = columnName;
    this.standardNames = List.of(standardNames.split(" "));
    this.ambiguousNames = ambiguousNames.isEmpty() ? List.of() : List.of(ambiguousNames.split(" "));
  }

  /** The canonical column name, which also identifies the role in {@code --column}. */
  public String getColumnName() {
    return columnName;
  }

  /** Returns the standard names in {@code header} or, if there are none, the ambiguous names. */
  public List<String> findCandidates(List<String> header) {
    List<String> matches =
        header.stream().filter(name -> standardNames.contains(Labels.toNameKey(name))).toList();
    return matches.isEmpty()
        ? header.stream().filter(name -> ambiguousNames.contains(Labels.toNameKey(name))).toList()
        : matches;
  }

  boolean isAmbiguousName(String name) {
    return ambiguousNames.contains(Labels.toNameKey(name));
  }

  /** Whether a column called {@code name} is assigned a role without a {@code --column} option. */
  public static boolean isRecognisedName(String name) {
    String key = Labels.toNameKey(name);
    for (ColumnRole role : values()) {
      if (role.standardNames.contains(key) || role.ambiguousNames.contains(key)) {
        return true;
      }
    }
    return false;
  }
}

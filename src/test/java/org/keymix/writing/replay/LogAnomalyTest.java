package org.keymix.writing.replay;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.keymix.logs.LogAnomaly;
import org.keymix.logs.LogEvent;
import org.keymix.logs.LogEvent.KeyPress;
import org.keymix.logs.LogEvent.PressKind;
import org.keymix.writing.CorpusFixture;

class LogAnomalyTest {
  @Test
  void unknownEventsAndContradictionsBreakTheIntervalAndAreCounted() {
    Map<String, List<LogEvent>> eventsByAnomaly =
        Map.of(
            "unknown key", List.of(KeyPress.of(PressKind.UNKNOWN, 150), createPress(200, 1, 1)),
            "unknown event type drag",
                List.of(
                    new LogEvent.UnknownEvent(LogAnomaly.UNKNOWN_EVENT, "drag"),
                    createPress(200, 1, 1)),
            "text length that contradicts the replay", List.of(createPress(200, 1, 7)),
            "caret position outside the replayed text", List.of(createPress(200, 7, -1)));
    eventsByAnomaly.forEach((anomaly, events) -> {
      LogReplayer replay = replayAfterOneKey(events);
      assertThat(replay.getAnomalyCounts()).isEqualTo(Map.of(anomaly, 1));
      assertThat(replay.transitions.size).isZero();
      assertThat(replay.getExcluded().brokenLog()).isEqualTo(1);
      assertThat(replay.getUnreliableReason()).isNotEmpty();
    });
  }

  @Test
  void replayIsCheckedAgainstTheLoggedFinalText() {
    assertThat(replayAfterOneKey(List.of(new LogEvent.FinalText("a"))).getUnreliableReason())
        .isEmpty();
    assertThat(replayAfterOneKey(List.of(new LogEvent.FinalText("b"))).getUnreliableReason())
        .contains("final text");
  }

  private static KeyPress createPress(double time, int position, int length) {
    return new KeyPress(PressKind.CHARACTER, time, Double.NaN, "a", position, length);
  }

  private static LogReplayer replayAfterOneKey(List<LogEvent> events) {
    List<LogEvent> allEvents = new ArrayList<>(events);
    allEvents.addFirst(createPress(100, 0, 0));
    return new LogReplayer(
        allEvents,
        new WritingWindowDetector(allEvents, "", ""),
        new CorpusFixture().buildOptions());
  }
}

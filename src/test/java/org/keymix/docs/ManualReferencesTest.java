package org.keymix.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Checks that the manual's links and options exist, and that every option and command is
 * documented.
 */
class ManualReferencesTest {
  private static final Pattern OPTION_PATTERN = Pattern.compile("(?<![\\w-])--[a-z][a-z-]*");

  @ParameterizedTest
  @MethodSource("org.keymix.docs.ManualPage#listSelectedPages")
  void linkTargetsExist(ManualPage page) {
    for (String target : page.getLinkTargets()) {
      String[] pathAndAnchor = target.split("#", 2);
      Path file =
          pathAndAnchor[0].isEmpty() ? page.file() : page.file().resolveSibling(pathAndAnchor[0]);
      assertThat(file).exists();
      if (pathAndAnchor.length > 1) {
        assertThat(ManualPage.readPage(file).getHeadingAnchors())
            .as(target)
            .contains(pathAndAnchor[1]);
      }
    }
  }

  @Test
  void readmeLinksToEveryPage() {
    List<ManualPage> pages = ManualPage.listAllPages();
    assertThat(pages.getFirst().getLinkTargets())
        .containsAll(pages.stream().skip(1).map(page -> "docs/" + page.getName() + ".md").toList());
  }

  @Test
  void documentedOptionsMatchActualOptions() {
    Set<String> actualOptions = new TreeSet<>(Set.of("--version"));
    ExampleCommandLine.listCommandNames()
        .forEach(command -> actualOptions.addAll(ExampleCommandLine.listHelpOptions(command)));
    Set<String> documentedOptions = new TreeSet<>();
    for (ManualPage page : ManualPage.listAllPages()) {
      for (String span : page.getCodeSpans()) {
        String firstToken = span.split(" ", 2)[0];
        if (firstToken.startsWith("--")
            || firstToken.equals("keymix")
            || ExampleCommandLine.listCommandNames().contains(firstToken)) {
          OPTION_PATTERN
              .matcher(span)
              .results()
              .map(MatchResult::group)
              .forEach(documentedOptions::add);
        }
      }
    }
    assertThat(documentedOptions).containsExactlyInAnyOrderElementsOf(actualOptions);
  }

  @Test
  void commandsPageListsEveryCommand() {
    assertThat(ManualPage.readPage(Path.of("docs/commands.md")).getCodeSpans())
        .map(span -> span.split(" ", 2)[0])
        .contains("analyse")
        .containsAll(ExampleCommandLine.listCommandNames());
  }
}

package org.keymix;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class NoticesTest {
  private static final Path NOTICES = Path.of("THIRD-PARTY-NOTICES.txt");
  private static final Pattern ARTIFACT_PATTERN = Pattern.compile("(?m)^ +([\\w.-]+:[\\w.-]+)");
  private static final Pattern FONT_PATTERN = Pattern.compile("([\\w-]+\\.(ttf|otf|woff2?))");

  @Test
  void listedLibrariesMatchDependencies() throws IOException {
    Path dependencyList = Path.of("target/dependencies.txt");
    assumeTrue(Files.exists(dependencyList), "Maven writes the list, unless -Dquick is given");
    assertThat(findMatches(ARTIFACT_PATTERN, Files.readString(NOTICES)))
        .containsExactlyInAnyOrderElementsOf(
            findMatches(ARTIFACT_PATTERN, Files.readString(dependencyList)));
  }

  @Test
  void listedFontsMatchResources() throws IOException {
    try (Stream<Path> files = Files.walk(Path.of("src/main/resources"))) {
      assertThat(findMatches(FONT_PATTERN, Files.readString(NOTICES)))
          .isNotEmpty()
          .containsExactlyInAnyOrderElementsOf(
              findMatches(FONT_PATTERN, files.toList().toString()));
    }
  }

  @Test
  void listsEveryWordListType() throws IOException {
    try (Stream<Path> files = Files.walk(Path.of("src/main/resources/org/keymix/writing"))) {
      assertThat(Files.readString(NOTICES))
          .contains(
              files
                  .filter(Files::isRegularFile)
                  .map(file -> file.getParent().getFileName().toString())
                  .toList());
    }
  }

  private static List<String> findMatches(Pattern pattern, String text) {
    return pattern.matcher(text).results().map(match -> match.group(1)).toList();
  }
}

package org.keymix.agreement;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Checks that the agreement criterion detects differences, and that the references are precise
 * enough for it.
 */
class PosteriorAgreementTest {
  @TempDir Path tempDirectory;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          beta,a,5,0.1,4,6    | beta,a,5.019,0.119,4,6 | 0
          beta,a,5,0.1,4,6    | beta,a,4.979,0.1,4,6   | 1
          beta,a,5,0.1,4,6    | beta,a,5,0.079,4,6     | 1
          beta,a,5,0.1,4,6    | beta,a,NaN,0.1,4,6     | 1
          beta,a,5,0.1,4,6    | beta,b,5,0.1,4,6       | 2
          shape,,90,60,40,200 | shape,,120,300,41,210  | 0
          shape,,90,60,40,200 | shape,,90,60,40,260    | 1
          """)
  void countsDisagreements(String reference, String actual, int expectedCount) throws IOException {
    assertThat(PosteriorAgreement.findDisagreements(parseRow(actual), parseRow(reference)))
        .hasSize(expectedCount);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"spl2-maximal", "robust", "crossed", "tied-sigmas", "truncated", "fluent-only"})
  void referencePosteriorsHaveConverged(String name) {
    assertThat(
            ResultRows.readCsv(PosteriorAgreement.FIXTURES.resolve(name + "-parameters.csv"))
                .splitRows())
        .isNotEmpty()
        .allSatisfy(row -> {
          assertThat(row.getNumber("rhat")).isLessThan(1.01);
          assertThat(row.getNumber("ess_bulk")).isGreaterThanOrEqualTo(400);
        });
  }

  private ResultRows parseRow(String row) throws IOException {
    Path file = Files.createTempFile(tempDirectory, "posterior", ".csv");
    return ResultRows.readCsv(
        Files.writeString(file, "parameter,level,mean,sd,lower,upper\n" + row));
  }
}

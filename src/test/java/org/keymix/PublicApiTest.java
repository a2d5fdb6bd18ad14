package org.keymix;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * The public types are those that pom.xml includes in the Javadoc. A member that is public only for
 * other packages has the Javadoc tag {@code hidden}, and does not belong in the baseline.
 */
class PublicApiTest {
  private static final Pattern INCLUDE_PATTERN =
      Pattern.compile("<include>(org/keymix/[\\w/]+)\\.java<");
  private static final Pattern TYPE_PATTERN = Pattern.compile("(?:[a-z]\\w*\\.)+[A-Z]\\w*");
  private static final Path BASELINE_FILE = Path.of("src/test/resources/org/keymix/public-api.txt");
  private static final Set<String> IGNORED_METHOD_NAMES =
      Set.of("equals", "hashCode", "toString", "values", "valueOf");

  /**
   * Types that users construct or call. The others are read-only results, whose factories are
   * internal.
   */
  private static final Set<String> USER_CONSTRUCTED_TYPES =
      Set.of(
          "Keymix Storage Settings Option LanguageFile Monitor Population PowerPlan Size Shard Criterion"
              .split(" "));

  private static List<String> publicTypes;

  @BeforeAll
  static void loadPublicTypes() throws IOException {
    publicTypes =
        INCLUDE_PATTERN
            .matcher(Files.readString(Path.of("pom.xml")))
            .results()
            .map(match -> match.group(1).replace('/', '.'))
            .toList();
  }

  @Test
  void entryPointExposesNoInternalType() {
    for (Method method : Keymix.class.getMethods()) {
      assertThat(usesOnlyPublicTypes(method.toGenericString())).as(method.toString()).isTrue();
    }
  }

  @Test
  void publicApiMatchesBaseline() throws IOException, ClassNotFoundException {
    Set<String> members = new TreeSet<>();
    for (String type : publicTypes) {
      addMembers(Class.forName(type), members);
    }
    Files.write(Path.of("target/public-api.txt"), members);
    List<String> missingMembers = new ArrayList<>(Files.readAllLines(BASELINE_FILE));
    assertThat(missingMembers).isNotEmpty();
    missingMembers.removeAll(members);
    assertThat(missingMembers)
        .as(
            "To remove these members, record the change in CHANGELOG.md and delete their lines from "
                + BASELINE_FILE)
        .isEmpty();
  }

  private static void addMembers(Class<?> type, Set<String> members) {
    List<String> signatures = new ArrayList<>();
    for (Method method : type.getDeclaredMethods()) {
      if (!method.isSynthetic() && !IGNORED_METHOD_NAMES.contains(method.getName())) {
        signatures.add(method.toGenericString());
      }
    }
    for (Field field : type.getDeclaredFields()) {
      signatures.add(field.toGenericString());
    }
    if (USER_CONSTRUCTED_TYPES.contains(type.getSimpleName())) {
      for (Constructor<?> constructor : type.getConstructors()) {
        signatures.add(constructor.toGenericString());
      }
    } else if (!type.isEnum()) {
      signatures.removeIf(signature -> signature.contains(" static "));
    }
    signatures.stream()
        .filter(signature -> signature.startsWith("public ") && usesOnlyPublicTypes(signature))
        .map(signature -> signature.replaceAll("public |final |org\\.keymix\\.|java\\.[a-z.]+", ""))
        .forEach(members::add);
    for (Class<?> nested : type.getDeclaredClasses()) {
      if (Modifier.isPublic(nested.getModifiers())) {
        addMembers(nested, members);
      }
    }
  }

  private static boolean usesOnlyPublicTypes(String signature) {
    return TYPE_PATTERN
        .matcher(signature)
        .results()
        .map(MatchResult::group)
        .allMatch(name -> name.startsWith("java.") || publicTypes.contains(name));
  }
}

package org.keymix.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import javax.tools.ToolProvider;

/** Compiles the Java code blocks of a manual page. */
final class JavaExampleCompiler {
  private static final Pattern CLASS_DECLARATION =
      Pattern.compile("(?m)^public (?:final )?class (\\w+)");

  /** The packages that are imported implicitly for blocks of statements. */
  private static final List<String> IMPORTED_PACKAGES =
      List.of(
          "java.nio.file",
          "java.util",
          "java.util.concurrent.atomic",
          "org.keymix",
          "org.keymix.run",
          "org.keymix.table",
          "org.keymix.posterior",
          "org.keymix.study",
          "org.keymix.simulation");

  private JavaExampleCompiler() {}

  /**
   * Compiles each class declaration separately, and all other {@code blocks} as one main method.
   * Returns the class names.
   */
  static List<String> compileBlocks(List<String> blocks, Path directory) throws IOException {
    String statements =
        blocks.stream()
            .filter(CLASS_DECLARATION.asPredicate().negate())
            .collect(Collectors.joining());
    String imports =
        IMPORTED_PACKAGES.stream()
            .map(packageName -> "import " + packageName + ".*;\n")
            .collect(Collectors.joining());
    List<String> sources =
        blocks.stream()
            .filter(CLASS_DECLARATION.asPredicate())
            .collect(Collectors.toCollection(ArrayList::new));
    sources.add(
        imports
            + "public class Statements { public static void main(String[] args) throws Exception {\n"
            + statements
            + "}}");
    List<String> classNames = new ArrayList<>();
    for (String source : sources) {
      Matcher classMatcher = CLASS_DECLARATION.matcher(source);
      assertThat(classMatcher.find()).isTrue();
      Path file = Files.writeString(directory.resolve(classMatcher.group(1) + ".java"), source);
      ByteArrayOutputStream errors = new ByteArrayOutputStream();
      int status =
          ToolProvider.getSystemJavaCompiler()
              .run(
                  null,
                  errors,
                  errors,
                  "-proc:none",
                  "-cp",
                  CommandSubprocess.CLASS_PATH,
                  file.toString());
      assertThat(status).as(errors.toString(StandardCharsets.UTF_8)).isZero();
      classNames.add(classMatcher.group(1));
    }
    return classNames;
  }
}

package org.keymix;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import org.junit.jupiter.api.Test;

class LayersTest {
  private static final List<String> LAYERS =
      List.of(
          "org.keymix.run",
          "org.keymix.util",
          "org.keymix.math",
          "org.keymix.io",
          "org.keymix.table",
          "org.keymix.table.read",
          "org.keymix.logs",
          "org.keymix.logs.read",
          "org.keymix.writing",
          "org.keymix.writing.replay",
          "org.keymix.writing.corpus",
          "org.keymix.writing.copytask",
          "org.keymix.writing.measures",
          "org.keymix.writing.synthetic",
          "org.keymix.sampler",
          "org.keymix.model",
          "org.keymix.model.formula",
          "org.keymix.model.family",
          "org.keymix.model.mixture",
          "org.keymix.model.preset",
          "org.keymix.model.design",
          "org.keymix.model.transform",
          "org.keymix.posterior",
          "org.keymix.posterior.mcmc",
          "org.keymix.posterior.contrast",
          "org.keymix.posterior.predictive",
          "org.keymix.posterior.writers",
          "org.keymix.study",
          "org.keymix.study.data",
          "org.keymix.study.fit",
          "org.keymix.study.export",
          "org.keymix.study.workflow",
          "org.keymix.simulation",
          "org.keymix.simulation.power",
          "org.keymix.report.markup",
          "org.keymix.report.figure",
          "org.keymix.report.document",
          "org.keymix.report.view",
          "org.keymix.report.content",
          "org.keymix.report.section",
          "org.keymix.report.manuscript",
          "org.keymix.report",
          "org.keymix.inspect",
          "org.keymix",
          "org.keymix.web",
          "org.keymix.cli");

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("org.keymix");

  @Test
  void everyPackageIsListed() {
    assertThat(CLASSES.stream().map(JavaClass::getPackageName).distinct())
        .containsExactlyInAnyOrderElementsOf(LAYERS);
  }

  @Test
  void classesDependOnlyOnEarlierPackages() {
    List<String> violations =
        CLASSES.stream()
            .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
            .filter(dependency ->
                getLayerIndex(dependency.getTargetClass())
                    > getLayerIndex(dependency.getOriginClass()))
            .map(Dependency::getDescription)
            .toList();
    assertThat(violations).isEmpty();
  }

  @Test
  void topLevelClassNamesAreUnique() {
    assertThat(
            CLASSES.stream()
                .filter(JavaClass::isTopLevelClass)
                .map(JavaClass::getSimpleName)
                .filter(name -> !name.equals("package-info")))
        .doesNotHaveDuplicates();
  }

  @Test
  void theSamplerKnowsNothingOfKeystrokes() {
    noClasses()
        .that()
        .resideInAPackage("org.keymix.sampler..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.keymix.table..", "org.keymix.logs..", "org.keymix.writing..")
        .allowEmptyShould(true)
        .check(CLASSES);
  }

  /** Returns -1 for a class of the JDK or a library. */
  private static int getLayerIndex(JavaClass type) {
    return LAYERS.indexOf(type.getBaseComponentType().getPackageName());
  }
}

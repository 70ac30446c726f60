package dev.kindling;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Packages depend on one another in one direction: see docs/internals/architecture.md. */
class LayersTest {
  /** From the bottom. The packages of one layer do not use each other. */
  private static final List<List<String>> LAYERS =
      List.of(
          List.of("kernels"),
          List.of("spark"),
          List.of("bridge", "memory"),
          List.of("rowpath"),
          List.of("expression"),
          List.of("exec"),
          List.of("plan"),
          List.of("source"),
          List.of("operator"),
          List.of("onejob"),
          List.of("warmup"),
          List.of("cache", "status"),
          List.of("connect", "ui"),
          List.of("cli", ""));

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(location -> !location.contains("/test-classes/"))
          .importPackages("dev.kindling");

  @Test
  void aPackageUsesOnlyThoseOfLowerLayers() {
    Set<String> upwards = new LinkedHashSet<>();
    for (JavaClass from : CLASSES) {
      for (var dependency : from.getDirectDependenciesFromSelf()) {
        JavaClass to = dependency.getTargetClass().getBaseComponentType();
        if (to.getName().startsWith("dev.kindling.")
            && !part(from).equals(part(to))
            && layer(from) <= layer(to)) {
          upwards.add(from.getName() + " uses " + to.getName());
        }
      }
    }
    assertThat(CLASSES).hasSizeGreaterThan(300);
    assertThat(upwards).isEmpty();
  }

  @Test
  void theKernelsKnowNothingOfSpark() {
    assertThat(CLASSES.stream().filter(each -> part(each).equals("kernels")))
        .isNotEmpty()
        .flatMap(JavaClass::getDirectDependenciesFromSelf)
        .noneMatch(
            dependency -> dependency.getTargetClass().getName().matches("(org.apache|scala)\\..*"));
  }

  @Test
  void noTwoClassesHaveOneName() {
    assertThat(CLASSES.stream().filter(JavaClass::isTopLevelClass).map(JavaClass::getSimpleName))
        .filteredOn(name -> !name.equals("package-info"))
        .doesNotHaveDuplicates();
  }

  private static String part(JavaClass type) {
    return type.getPackageName().replaceFirst("^dev\\.kindling\\.?(\\w*).*", "$1");
  }

  private static int layer(JavaClass type) {
    return IntStream.range(0, LAYERS.size())
        .filter(layer -> LAYERS.get(layer).contains(part(type)))
        .findFirst()
        .orElseThrow(() -> new AssertionError(type.getPackageName() + " is in no layer"));
  }
}

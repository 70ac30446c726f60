package dev.kindling.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.classfile.ClassFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;

final class JarIT {
  private static final Path JAR = Path.of("target/kindling.jar");

  @Test
  void isUnderFiveMegabytes() throws Exception {
    assertThat(Files.size(JAR)).isLessThan(5_000_000);
  }

  @Test
  void theEntryClassesAreForJava17() throws Exception {
    try (ZipFile jar = new ZipFile(JAR.toFile())) {
      for (String name : List.of("KindlingPlugin", "Unfit")) {
        byte[] bytes =
            jar.getInputStream(jar.getEntry("dev/kindling/" + name + ".class")).readAllBytes();
        assertThat(ClassFile.of().parse(bytes).majorVersion()).isEqualTo(ClassFile.JAVA_17_VERSION);
      }
    }
  }

  @Test
  void holdsNoClassThatCouldClashWithSparks() throws Exception {
    try (ZipFile jar = new ZipFile(JAR.toFile())) {
      assertThat(jar.stream().map(ZipEntry::getName).filter(name -> name.endsWith(".class")))
          .contains(
              "dev/kindling/kernels/Tier.class", "dev/kindling/shaded/caffeine/cache/Cache.class")
          .allMatch(name -> name.startsWith("dev/kindling/"));
    }
  }
}

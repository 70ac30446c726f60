package dev.kindling.spark;

import static java.lang.constant.ConstantDescs.CD_int;
import static org.assertj.core.api.Assertions.assertThat;

import dev.kindling.testing.SparkDistribution;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.MethodModel;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The bytecode of kindling.jar against the jars of each distribution. No Spark starts. */
class LinkageIT {
  private static final Path JAR = Path.of("target/kindling.jar");

  /**
   * The fields that later releases have added to the expressions and operators that Kindling names.
   * Such a field links, but may change the answer. Read what it does, handle it in {@link
   * Differences} if need be, and then list it here.
   */
  private static final Set<String> REVIEWED_FIELDS =
      Set.of(
          "Ceil.failOnError",
          "Floor.failOnError",
          "ExpandExec.useSingleTask",
          "FileSourceScanExec.markedForSingleTaskExecution",
          "KeyedPartitioning.isCollapsed",
          "KeyedPartitioning.mayContainUnknownPartitionKeys",
          "LocalTableScanExec.useSingleTask",
          "ShuffleExchangeExec.pipelined");

  private static final List<Path> BUILT_AGAINST = builtAgainst();
  private static final List<String> PLUGIN = Linkage.pluginClasses(JAR);

  @Test
  void linksWithTheSparkThatItIsBuiltAgainst() throws IOException {
    try (URLClassLoader loader = loader(BUILT_AGAINST)) {
      assertThat(PLUGIN).hasSizeGreaterThan(300);
      assertThat(Linkage.faults(new ClassFiles(loader), SparkRelease.V4_2, PLUGIN)).isEmpty();
      assertThat(Linkage.CHECKED_REVISIONS).contains(revision(loader));
    }
  }

  @Test
  void needsNothingOfSparkConnectWhereThatIsAbsent() throws IOException {
    List<Path> jars =
        BUILT_AGAINST.stream()
            .filter(jar -> !jar.getFileName().toString().startsWith("spark-connect"))
            .toList();
    try (URLClassLoader loader = loader(jars)) {
      assertThat(Linkage.faults(new ClassFiles(loader), SparkRelease.V4_2, PLUGIN)).isEmpty();
    }
  }

  @Test
  void findsAMissingClassAMissingMethodAndANewAbstractOne(@TempDir Path folder) throws IOException {
    ClassDesc changed = ClassDesc.of("org.apache.spark.api.plugin.PluginContext");
    ClassDesc grown = ClassDesc.of("org.apache.spark.api.plugin.ExecutorPlugin");
    Path folderOfBoth = Files.createDirectories(folder.resolve("org/apache/spark/api/plugin"));
    int flags = ClassFile.ACC_PUBLIC | ClassFile.ACC_ABSTRACT;
    for (ClassDesc type : List.of(changed, grown)) {
      ClassFile.of()
          .buildTo(
              folderOfBoth.resolve(type.displayName() + ".class"),
              type,
              made ->
                  made.withFlags(flags | ClassFile.ACC_INTERFACE)
                      .withMethod("added", MethodTypeDesc.of(CD_int), flags, _ -> {}));
    }
    List<Path> jars = new ArrayList<>(BUILT_AGAINST);
    jars.removeIf(jar -> jar.getFileName().toString().startsWith("parquet-column"));
    jars.addFirst(folder);
    try (URLClassLoader loader = loader(jars)) {
      assertThat(Linkage.faults(new ClassFiles(loader), SparkRelease.V4_2, PLUGIN))
          .contains(
              "dev.kindling.Executor does not implement org.apache.spark.api.plugin.ExecutorPlugin.added:()I",
              "dev.kindling.Executor needs org.apache.spark.api.plugin.PluginContext.executorID:()Ljava.lang.String;")
          .anyMatch(
              fault -> fault.endsWith("needs the class org.apache.parquet.schema.MessageType"));
    }
  }

  @ParameterizedTest
  @MethodSource("dev.kindling.testing.SparkDistribution#all")
  void linksAndStillOverridesAndKnowsEveryField(SparkDistribution spark) throws IOException {
    try (URLClassLoader baseLoader = loader(BUILT_AGAINST);
        URLClassLoader loader = loader(spark.jars())) {
      ClassFiles base = new ClassFiles(baseLoader);
      ClassFiles classes = new ClassFiles(loader);
      SparkRelease release = SparkRelease.of(spark.version());
      assertThat(Linkage.faults(classes, release, PLUGIN)).isEmpty();
      assertThat(Linkage.CHECKED_REVISIONS).contains(revision(loader));
      assertThat(lostOverrides(base, classes, release))
          .as("methods that Spark no longer calls")
          .isEmpty();
      assertThat(newFields(base, classes)).as("new fields").isSubsetOf(REVIEWED_FIELDS);
    }
  }

  private static List<String> lostOverrides(
      ClassFiles base, ClassFiles other, SparkRelease release) {
    List<String> lost = new ArrayList<>();
    for (String name : PLUGIN) {
      for (MethodModel method : base.read(name).orElseThrow().methods()) {
        String key = ClassFiles.key(method.methodName(), method.methodType());
        if (Linkage.runsOn(method, release)
            && base.declarations(name, key).size() > 1
            && other.declarations(name, key).size() == 1) {
          lost.add(name + "." + key);
        }
      }
    }
    return lost;
  }

  private static Set<String> newFields(ClassFiles base, ClassFiles other) {
    Set<String> named = new TreeSet<>();
    for (String name : PLUGIN) {
      base.read(name)
          .orElseThrow()
          .constantPool()
          .forEach(
              entry -> {
                if (entry instanceof ClassEntry type
                    && type.asInternalName().startsWith("org/apache/spark/sql/")) {
                  named.add(type.asInternalName());
                }
              });
    }
    Set<String> added = new TreeSet<>();
    for (String name : named) {
      if (base.ancestry(name).stream().anyMatch(type -> type.name().endsWith("/TreeNode"))) {
        List<String> before = fields(base, name);
        fields(other, name).stream()
            .filter(field -> !before.contains(field))
            .forEach(field -> added.add(name.substring(name.lastIndexOf('/') + 1) + "." + field));
      }
    }
    return added;
  }

  /** Those of a case class are the parameters of its {@code copy}. */
  private static List<String> fields(ClassFiles classes, String name) {
    return classes.read(name).orElseThrow().methods().stream()
        .filter(method -> method.methodName().equalsString("copy"))
        .flatMap(
            method ->
                method.findAttribute(java.lang.classfile.Attributes.methodParameters()).stream())
        .flatMap(attribute -> attribute.parameters().stream())
        .map(parameter -> parameter.name().orElseThrow().stringValue())
        .toList();
  }

  private static String revision(ClassLoader loader) throws IOException {
    try (InputStream in = loader.getResourceAsStream("spark-version-info.properties")) {
      Properties build = new Properties();
      build.load(in);
      return build.getProperty("revision");
    }
  }

  private static URLClassLoader loader(List<Path> jars) throws IOException {
    List<URL> urls = new ArrayList<>(List.of(JAR.toUri().toURL()));
    for (Path jar : jars) {
      urls.add(jar.toUri().toURL());
    }
    return new URLClassLoader(urls.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
  }

  private static List<Path> builtAgainst() {
    try {
      return Stream.of(
              Files.readString(Path.of("target/spark.classpath"))
                  .strip()
                  .split(File.pathSeparator, -1))
          .map(Path::of)
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

package dev.kindling.spark;

import static java.lang.classfile.ClassFile.ACC_ABSTRACT;
import static java.lang.classfile.ClassFile.ACC_FINAL;
import static java.lang.classfile.ClassFile.ACC_INTERFACE;
import static java.lang.classfile.ClassFile.ACC_PRIVATE;
import static java.lang.classfile.ClassFile.ACC_PROTECTED;
import static java.lang.classfile.ClassFile.ACC_PUBLIC;
import static java.lang.classfile.ClassFile.ACC_STATIC;

import dev.kindling.spark.ClassFiles.ClassInfo;
import dev.kindling.spark.ClassFiles.Member;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.classfile.AnnotationValue;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassModel;
import java.lang.classfile.CodeElement;
import java.lang.classfile.MethodModel;
import java.lang.classfile.Opcode;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.constantpool.FieldRefEntry;
import java.lang.classfile.constantpool.InterfaceMethodRefEntry;
import java.lang.classfile.constantpool.MemberRefEntry;
import java.lang.classfile.constantpool.MethodHandleEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.lang.classfile.instruction.FieldInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodHandles;
import java.net.URI;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Finds what would fail to link between Kindling's classes and a Spark. The JVM finds that out only
 * when a query first reaches the instruction, which is too late to turn Kindling off.
 */
public final class Linkage {
  /** These use nothing of Spark, or run only on the Spark that the commands bring with them. */
  private static final Pattern UNCHECKED = Pattern.compile("dev/kindling/(kernels|shaded|cli)/.*");

  private static final String CONNECT = "org/apache/spark/sql/connect/service/SparkConnectService";

  /**
   * The commits of Apache's 4.2.0, 4.2.1 and 4.3.0. Every build is checked against them, so a
   * server need not spend a second of its start on it.
   */
  static final Set<String> CHECKED_REVISIONS =
      Set.of(
          "32f7299601108917fb01920a54e084595b7b3bf8",
          "617618396087429b5627a86ce933bb0f5d6645cb",
          "98bc0212c94705434471627068f41e374ccab143");

  private final ClassFiles classes;
  private final SparkRelease release;
  private final Set<String> faults = new TreeSet<>();

  private Linkage(ClassFiles classes, SparkRelease release) {
    this.classes = classes;
    this.release = release;
  }

  /** A phrase for each fault with the Spark of this JVM. */
  public static List<String> faults() {
    if (CHECKED_REVISIONS.contains(org.apache.spark.package$.MODULE$.SPARK_REVISION())) {
      return List.of();
    }
    List<String> faults =
        faults(
            new ClassFiles(Linkage.class.getClassLoader()),
            SparkRelease.CURRENT,
            pluginClasses(ownCode()));
    return faults.isEmpty() ? faultsOfReflection() : faults;
  }

  /** These classes look their members up by name, as they are initialised. */
  static List<String> faultsOfReflection() {
    try {
      MethodHandles.lookup().ensureInitialized(TaskContexts.class);
      MethodHandles.lookup().ensureInitialized(ParquetDictionaries.class);
      return List.of();
    } catch (IllegalAccessException | LinkageError e) {
      return List.of(String.valueOf(e.getMessage()));
    }
  }

  static List<String> faults(ClassFiles classes, SparkRelease release, List<String> names) {
    Linkage linkage = new Linkage(classes, release);
    boolean hasConnect = classes.find(CONNECT).isPresent();
    for (String name : names) {
      if (hasConnect || !name.startsWith("dev/kindling/connect/")) {
        linkage.checkReferences(classes.read(name).orElseThrow());
        linkage.checkInheritance(classes.find(name).orElseThrow());
      }
    }
    return List.copyOf(linkage.faults);
  }

  private static Path ownCode() {
    return Path.of(
        URI.create(Linkage.class.getProtectionDomain().getCodeSource().getLocation().toString()));
  }

  /** The names of the classes in Kindling's jar or folder that use Spark. */
  static List<String> pluginClasses(Path code) {
    try (FileSystem jar = Files.isDirectory(code) ? null : FileSystems.newFileSystem(code)) {
      Path root = jar == null ? code : jar.getPath("/");
      try (Stream<Path> files = Files.walk(root.resolve("dev/kindling"))) {
        return files
            .map(file -> root.relativize(file).toString().replace(File.separatorChar, '/'))
            .filter(file -> file.endsWith(".class") && !UNCHECKED.matcher(file).matches())
            .map(file -> file.substring(0, file.lastIndexOf('.')))
            .toList();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void checkReferences(ClassModel model) {
    String user = model.thisClass().asInternalName();
    for (PoolEntry entry : model.constantPool()) {
      if (entry instanceof ClassEntry type) {
        String name = type.asInternalName();
        if (isChecked(name) && classes.find(name).isEmpty()) {
          fault(user, "needs the class " + name);
        }
      } else if (entry instanceof MethodHandleEntry handle) {
        checkMember(user, handle.reference(), handle.kind() == MethodHandleInfo.REF_invokeStatic);
      }
    }
    for (MethodModel method : model.methods()) {
      if (runsOn(method, release)) {
        method.code().ifPresent(code -> code.forEach(element -> checkInstruction(user, element)));
      }
    }
  }

  static boolean runsOn(MethodModel method, SparkRelease release) {
    return method.findAttribute(Attributes.runtimeInvisibleAnnotations()).stream()
        .flatMap(attribute -> attribute.annotations().stream())
        .filter(annotation -> annotation.className().equalsString(OnlyOn.class.descriptorString()))
        .map(annotation -> (AnnotationValue.OfEnum) annotation.elements().getFirst().value())
        .allMatch(only -> only.constantName().equalsString(release.name()));
  }

  private void checkInstruction(String user, CodeElement element) {
    if (element instanceof InvokeInstruction call) {
      checkMember(user, call.method(), call.opcode() == Opcode.INVOKESTATIC);
    } else if (element instanceof FieldInstruction access) {
      Opcode opcode = access.opcode();
      checkMember(user, access.field(), opcode == Opcode.GETSTATIC || opcode == Opcode.PUTSTATIC);
    }
  }

  private void checkMember(String user, MemberRefEntry reference, boolean isStatic) {
    String owner = reference.owner().asInternalName();
    ClassInfo type = isChecked(owner) ? classes.find(owner).orElse(null) : null;
    if (type == null) {
      return;
    }
    String key = ClassFiles.key(reference.name(), reference.type());
    List<Member> found = classes.declarations(owner, key);
    boolean links =
        !found.isEmpty()
            && found.getFirst().is(ACC_STATIC) == isStatic
            && (found.getFirst().is(ACC_PUBLIC | ACC_PROTECTED)
                || isOurs(found.getFirst().owner().name()))
            && (reference instanceof FieldRefEntry
                || (reference instanceof InterfaceMethodRefEntry) == type.is(ACC_INTERFACE));
    if (!links) {
      fault(user, "needs " + owner + "." + key);
    }
  }

  private void checkInheritance(ClassInfo type) {
    for (ClassInfo parent : classes.ancestry(type.name())) {
      if (isOurs(parent.name()) || !isChecked(parent.name())) {
        continue;
      }
      if (parent.is(ACC_FINAL)) {
        fault(type.name(), "extends the final class " + parent.name());
      }
      parent
          .members()
          .forEach(
              (key, flags) -> {
                if ((flags & ACC_ABSTRACT) != 0
                    && !type.is(ACC_ABSTRACT)
                    && !isImplemented(type, key)) {
                  fault(type.name(), "does not implement " + parent.name() + "." + key);
                } else if ((flags & (ACC_FINAL | ACC_PRIVATE | ACC_STATIC)) == ACC_FINAL
                    && key.contains("(")
                    && type.members().containsKey(key)) {
                  fault(type.name(), "overrides the final " + parent.name() + "." + key);
                }
              });
    }
  }

  /**
   * A class's method decides, even an abstract one. Without one, an interface's default will do.
   */
  private boolean isImplemented(ClassInfo type, String key) {
    List<Member> found = classes.declarations(type.name(), key);
    return found.getFirst().owner().is(ACC_INTERFACE)
        ? found.stream().anyMatch(member -> !member.is(ACC_ABSTRACT))
        : !found.getFirst().is(ACC_ABSTRACT);
  }

  private static boolean isChecked(String name) {
    return !name.startsWith("[") && !name.startsWith("java/") && !UNCHECKED.matcher(name).matches();
  }

  private static boolean isOurs(String name) {
    return name.startsWith("dev/kindling/");
  }

  private void fault(String user, String problem) {
    faults.add((user + " " + problem).replace('/', '.'));
  }
}

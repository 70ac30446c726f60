package dev.kindling.spark;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.constantpool.ClassEntry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The classes of a class path, read as files: none is loaded. Names are the JVM's, with slashes.
 */
final class ClassFiles {
  /**
   * @param members the access flags of each field and method, by {@link #key}
   */
  record ClassInfo(String name, int flags, List<String> parents, Map<String, Integer> members) {
    boolean is(int flag) {
      return (flags & flag) != 0;
    }
  }

  /** A field or a method, with the class that declares it. */
  record Member(ClassInfo owner, int flags) {
    boolean is(int flag) {
      return (flags & flag) != 0;
    }
  }

  private final ClassLoader loader;
  private final Map<String, Optional<ClassInfo>> types = new HashMap<>();
  private final Map<String, List<ClassInfo>> ancestries = new HashMap<>();

  ClassFiles(ClassLoader loader) {
    this.loader = loader;
  }

  static String key(CharSequence name, CharSequence descriptor) {
    return name.toString() + ':' + descriptor;
  }

  Optional<ClassModel> read(String name) {
    try (InputStream in = loader.getResourceAsStream(name + ".class")) {
      return in == null ? Optional.empty() : Optional.of(ClassFile.of().parse(in.readAllBytes()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Optional<ClassInfo> find(String name) {
    return types.computeIfAbsent(name, _ -> read(name).map(ClassFiles::describe));
  }

  /** The class and those above it that exist: its superclasses in order, and then interfaces. */
  List<ClassInfo> ancestry(String name) {
    List<ClassInfo> known = ancestries.get(name);
    if (known == null) {
      Map<String, ClassInfo> found = new LinkedHashMap<>();
      find(name)
          .ifPresent(
              type -> {
                found.put(name, type);
                type.parents.forEach(
                    parent -> ancestry(parent).forEach(up -> found.put(up.name, up)));
              });
      known =
          found.values().stream()
              .sorted(Comparator.comparing(type -> type.is(ClassFile.ACC_INTERFACE)))
              .toList();
      ancestries.put(name, known);
    }
    return known;
  }

  /** The declarations of a member that a class has or inherits, in the order of its ancestry. */
  List<Member> declarations(String owner, String key) {
    List<Member> found = new ArrayList<>();
    for (ClassInfo type : ancestry(owner)) {
      Integer flags = type.members.get(key);
      if (flags != null && (type.name.equals(owner) || !key.startsWith("<"))) {
        found.add(new Member(type, flags));
      }
    }
    return found;
  }

  private static ClassInfo describe(ClassModel model) {
    List<String> parents =
        Stream.concat(model.superclass().stream(), model.interfaces().stream())
            .map(ClassEntry::asInternalName)
            .toList();
    Map<String, Integer> members = new HashMap<>();
    model
        .fields()
        .forEach(f -> members.put(key(f.fieldName(), f.fieldType()), f.flags().flagsMask()));
    model
        .methods()
        .forEach(m -> members.put(key(m.methodName(), m.methodType()), m.flags().flagsMask()));
    return new ClassInfo(
        model.thisClass().asInternalName(), model.flags().flagsMask(), parents, members);
  }
}

package dev.kindling.rowpath.slots;

import org.apache.spark.sql.catalyst.expressions.codegen.CodeGenerator;
import org.apache.spark.sql.catalyst.expressions.codegen.CodegenContext;

/** Declares fields of a generated class. Each method returns the field's name. */
final class GeneratedFields {
  private GeneratedFields() {}

  /** A primitive field, set once from the class's references. */
  static String of(CodegenContext ctx, String javaType, Object value) {
    String boxed = ctx.addReferenceObj("slot", value, CodeGenerator.boxedType(javaType));
    return declare(ctx, javaType, "slot", boxed + "." + javaType + "Value()");
  }

  /** A field that holds an instance of a public class. */
  static String of(CodegenContext ctx, Object value) {
    String type = value.getClass().getName();
    return declare(ctx, type, "slot", ctx.addReferenceObj("slot", value, type));
  }

  /** A field that starts as the value of a Java expression. */
  static String declare(CodegenContext ctx, String javaType, String name, String initial) {
    return ctx.addMutableState(javaType, name, field -> field + " = " + initial + ";", false, true);
  }
}

package dev.kindling.kernels.emit;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import dev.kindling.kernels.run.Loops;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.MethodModel;
import java.lang.classfile.attribute.SourceFileAttribute;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Builds a class around some loops, and reads their sizes off it. */
final class Assembler {
  static final String LOOP = "loop";

  private static final ClassFile CLASS_FILE = ClassFile.of();
  private static final ClassDesc LOOPS = ClassDesc.of(Loops.class.getName());
  private static final MethodTypeDesc LOOP_TYPE =
      MethodTypeDesc.of(CD_void, CD_Object.arrayType(), CD_long.arrayType(), CD_int);
  private static final MethodTypeDesc RUN_TYPE = LOOP_TYPE.insertParameterTypes(0, CD_int);
  private static final Pattern TOO_LONG =
      Pattern.compile("Code length (\\d+) is outside the allowed range in " + LOOP + "(\\d+)");

  /** A loop is past the 65,535 bytes of the class-file format, so there is no class to measure. */
  static final class TooLong extends Exception {
    private static final long serialVersionUID = 1;
    final int loop;
    final int bytes;

    TooLong(int loop, int bytes) {
      this.loop = loop;
      this.bytes = bytes;
    }
  }

  private Assembler() {}

  /**
   * Assembles the class. The assembler computes the stack maps, so a body that leaves the stack
   * inconsistent fails here, with {@link IllegalArgumentException}.
   */
  static byte[] build(String name, int vectorBits, List<BiConsumer<CodeBuilder, VectorApi>> bodies)
      throws TooLong {
    ClassDesc self = ClassDesc.of(name);
    try {
      return CLASS_FILE.build(
          self,
          type -> {
            VectorApi api = new VectorApi(vectorBits, type.constantPool());
            type.withFlags(ClassFile.ACC_PUBLIC | ClassFile.ACC_FINAL | ClassFile.ACC_SUPER)
                .withInterfaceSymbols(LOOPS)
                .with(SourceFileAttribute.of("node"));
            for (int i = 0; i < bodies.size(); i++) {
              BiConsumer<CodeBuilder, VectorApi> body = bodies.get(i);
              type.withMethodBody(
                  LOOP + i, LOOP_TYPE, ClassFile.ACC_STATIC, c -> body.accept(c, api));
            }
            type.withMethodBody(
                "run", RUN_TYPE, ClassFile.ACC_PUBLIC, code -> dispatch(code, self, bodies.size()));
            type.withMethodBody(
                INIT_NAME,
                MTD_void,
                ClassFile.ACC_PUBLIC,
                code -> code.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void).return_());
          });
    } catch (IllegalArgumentException e) {
      Matcher tooLong = TOO_LONG.matcher(String.valueOf(e.getMessage()));
      if (tooLong.find()) {
        throw new TooLong(Integer.parseInt(tooLong.group(2)), Integer.parseInt(tooLong.group(1)));
      }
      throw e;
    }
  }

  /** Every method with the length of its code, the loops first. */
  static List<KernelClass.Method> measure(byte[] bytes) {
    List<KernelClass.Method> methods = new ArrayList<>();
    for (MethodModel method : CLASS_FILE.parse(bytes).methods()) {
      int length = method.findAttribute(Attributes.code()).orElseThrow().codeLength();
      methods.add(new KernelClass.Method(method.methodName().stringValue(), length));
    }
    return methods;
  }

  private static void dispatch(CodeBuilder code, ClassDesc self, int loops) {
    if (loops == 0) {
      code.return_();
      return;
    }
    Label none = code.newLabel();
    List<SwitchCase> cases = new ArrayList<>();
    for (int i = 0; i < loops; i++) {
      cases.add(SwitchCase.of(i, code.newLabel()));
    }
    code.iload(1).tableswitch(none, cases);
    for (SwitchCase choice : cases) {
      code.labelBinding(choice.target()).aload(2).aload(3).iload(4);
      code.invokestatic(self, LOOP + choice.caseValue(), LOOP_TYPE).return_();
    }
    code.labelBinding(none).return_();
  }
}

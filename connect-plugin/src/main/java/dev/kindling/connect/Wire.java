package dev.kindling.connect;

import dev.kindling.connect.KindlingMessage.OnKernel;
import dev.kindling.connect.KindlingMessage.Report;
import dev.kindling.connect.KindlingMessage.Route;
import dev.kindling.spark.Mode;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.SparkEnv;
import org.apache.spark.connect.proto.Expression;
import org.apache.spark.connect.proto.Relation;
import org.apache.spark.sql.connect.config.Connect;
import org.jspecify.annotations.Nullable;
import org.sparkproject.connect.protobuf.Any;
import org.sparkproject.connect.protobuf.ByteString;
import org.sparkproject.connect.protobuf.CodedInputStream;
import org.sparkproject.connect.protobuf.InvalidProtocolBufferException;
import org.sparkproject.connect.protobuf.Parser;
import org.sparkproject.connect.protobuf.UnknownFieldSet;

/**
 * Reads and writes {@code kindling.proto}, within limits. The server relocates protobuf, so code
 * from protoc would not link against it; its schemaless reader is enough for two fields.
 */
final class Wire {
  /** Each level of nesting holds its own copy of the bytes, so the two limits bound the memory. */
  private static final int MAX_BYTES = 16 << 20;

  /** Protobuf's recursion limit starts anew inside each message, so it does not bound nesting. */
  private static final int MAX_NESTING = 16;

  private static final String VERSION = "v1";
  private static final Pattern TYPE = Pattern.compile("kindling\\.(v\\w{1,20})\\.(\\w{1,80})");
  private static final int INPUT_FIELD = 1;
  private static final int MODE_FIELD = 2;
  private static final ScopedValue<Integer> NESTING = ScopedValue.newInstance();

  private Wire() {}

  /** A {@code Route} in the session's mode. */
  static Any route(Relation input) {
    var field = UnknownFieldSet.Field.newBuilder().addLengthDelimited(input.toByteString());
    var fields = UnknownFieldSet.newBuilder().addField(INPUT_FIELD, field.build()).build();
    return Any.newBuilder()
        .setTypeUrl("type.googleapis.com/kindling." + VERSION + ".Route")
        .setValue(fields.toByteString())
        .build();
  }

  /** An extension as Spark hands it to a plugin. */
  static Any extension(byte[] bytes) {
    try {
      return Any.parseFrom(bytes);
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalArgumentException("Malformed extension: " + e.getMessage(), e);
    }
  }

  /**
   * Gives the extension's message to {@code reader}, one level of nesting down.
   *
   * @return the reader's result, or nothing if the extension is not Kindling's
   * @throws IllegalArgumentException if it is Kindling's and cannot be accepted
   */
  static <T> Optional<T> open(Any extension, Function<KindlingMessage, T> reader) {
    String url = extension.getTypeUrl();
    Matcher type = TYPE.matcher(url.substring(url.lastIndexOf('/') + 1));
    if (!type.matches()) {
      return Optional.empty();
    }
    String name = type.group();
    if (!type.group(1).equals(VERSION)) {
      throw refusal(name, "has an unknown version: this server reads kindling." + VERSION);
    }
    int size = extension.getValue().size();
    if (size > MAX_BYTES) {
      throw refusal(name, "is too large: %d bytes, and the limit is %d".formatted(size, MAX_BYTES));
    }
    int nesting = NESTING.orElse(0) + 1;
    if (nesting > MAX_NESTING) {
      throw refusal(name, "is nested too deeply: the limit is " + MAX_NESTING + " such messages");
    }
    try {
      KindlingMessage message = parse(name, type.group(2), extension.getValue());
      return Optional.of(ScopedValue.where(NESTING, nesting).call(() -> reader.apply(message)));
    } catch (InvalidProtocolBufferException e) {
      throw refusal(name, "is malformed: " + e.getMessage());
    } catch (StackOverflowError e) {
      // Spark would report this with no message at all.
      throw refusal(name, "holds a plan that is nested too deeply for the server's stack");
    }
  }

  private static KindlingMessage parse(String name, String simpleName, ByteString bytes)
      throws InvalidProtocolBufferException {
    UnknownFieldSet fields = UnknownFieldSet.parseFrom(bytes);
    return switch (simpleName) {
      case "Route" -> new Route(input(name, fields, Relation.parser()), mode(name, fields));
      case "Report" -> new Report(input(name, fields, Relation.parser()));
      case "OnKernel" -> new OnKernel(input(name, fields, Expression.parser()));
      default -> throw refusal(name, "is unknown: the messages are Route, Report and OnKernel");
    };
  }

  private static <T> T input(String name, UnknownFieldSet fields, Parser<T> parser)
      throws InvalidProtocolBufferException {
    ByteString bytes = field(fields, INPUT_FIELD);
    if (bytes.isEmpty()) {
      throw refusal(name, "has no input");
    }
    CodedInputStream stream = bytes.newCodedInput();
    stream.setRecursionLimit(
        (Integer) SparkEnv.get().conf().get(Connect.CONNECT_GRPC_MARSHALLER_RECURSION_LIMIT()));
    return parser.parseFrom(stream);
  }

  private static @Nullable Mode mode(String name, UnknownFieldSet fields) {
    String mode = field(fields, MODE_FIELD).toStringUtf8();
    return mode.isEmpty() ? null : Modes.parse(mode, name);
  }

  /** As in all of protobuf, the last value wins, and an absent one is empty. */
  private static ByteString field(UnknownFieldSet fields, int number) {
    List<ByteString> values = fields.getField(number).getLengthDelimitedList();
    return values.isEmpty() ? ByteString.EMPTY : values.getLast();
  }

  private static IllegalArgumentException refusal(String name, String fault) {
    return new IllegalArgumentException("The message " + name + " " + fault);
  }
}

package dev.kindling.bridge;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.CalendarIntervalType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.GeographyType;
import org.apache.spark.sql.types.GeometryType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimeType;
import org.apache.spark.sql.types.UserDefinedType;
import org.apache.spark.sql.types.VariantType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import org.apache.spark.unsafe.types.BinaryView;
import org.apache.spark.unsafe.types.CalendarInterval;
import org.apache.spark.unsafe.types.UTF8String;
import org.apache.spark.unsafe.types.VariantVal;

/** Rows of random types, as Catalyst's objects and as Spark's generated projection writes them. */
record RandomRows(List<DataType> types, List<InternalRow> generic, List<UnsafeRow> unsafe) {
  static final List<DataType> LEAVES =
      Stream.concat(
              Stream.of(
                      "void",
                      "boolean",
                      "byte",
                      "short",
                      "int",
                      "long",
                      "float",
                      "double",
                      "date",
                      "timestamp",
                      "timestamp_ntz",
                      "interval year",
                      "interval day",
                      "decimal(9, 2)",
                      "decimal(18, 0)",
                      "decimal(19, 4)",
                      "decimal(38, 10)",
                      "string",
                      "string collate utf8_lcase",
                      "binary",
                      "variant")
                  .map(DataType::fromDDL),
              Stream.of(
                  DataTypes.CalendarIntervalType,
                  new TimeType(6),
                  GeometryType.apply(0),
                  GeographyType.apply(4326),
                  SQLDataTypes.VectorType()))
          .toList();

  /**
   * The first seed has every leaf; the second, each in an array and in a struct; the rest are
   * random.
   */
  static RandomRows of(int seed) {
    Random random = new Random(seed * 1_000_003L);
    List<DataType> types =
        switch (seed) {
          case 0 -> LEAVES;
          case 1 ->
              LEAVES.stream()
                  .flatMap(
                      leaf ->
                          Stream.<DataType>of(
                              new ArrayType(leaf, true), struct(List.of(leaf, leaf))))
                  .toList();
          case 2 -> List.of();
          default ->
              Stream.generate(() -> type(random, seed == 3 ? 0 : 3))
                  .limit(seed == 3 ? 70 : 4)
                  .toList();
        };
    double nulls = List.of(0.2, 0.2, 0.0, 0.01, 0.9).get(seed % 5);
    UnsafeProjection spark = UnsafeProjection.create(types.toArray(new DataType[0]));
    List<InternalRow> generic = new ArrayList<>();
    List<UnsafeRow> unsafe = new ArrayList<>();
    for (int row = seed % 2 == 0 ? 1100 : 1 + random.nextInt(200); row > 0; row--) {
      generic.add(
          new GenericInternalRow(
              types.stream().map(type -> orNull(type, random, nulls)).toArray()));
      unsafe.add(tidy(spark.apply(generic.getLast()), types));
    }
    return new RandomRows(types, generic, unsafe);
  }

  /** A copy without the earlier row's bytes that Spark leaves in the room of a null interval. */
  static UnsafeRow tidy(UnsafeRow row, List<DataType> types) {
    UnsafeRow copy = row.copy();
    for (int field = 0; field < types.size(); field++) {
      if (types.get(field) instanceof CalendarIntervalType && copy.isNullAt(field)) {
        copy.setInterval(field, null);
      }
    }
    return copy;
  }

  static StructType struct(List<DataType> types) {
    StructType struct = new StructType();
    for (DataType type : types) {
      struct = struct.add("f" + struct.size(), type);
    }
    return struct;
  }

  private static DataType type(Random random, int depth) {
    return switch (depth == 0 ? 3 : random.nextInt(5)) {
      case 0 -> new ArrayType(type(random, depth - 1), true);
      case 1 -> new MapType(DataTypes.StringType, type(random, depth - 1), true);
      case 2 ->
          struct(Stream.generate(() -> type(random, depth - 1)).limit(random.nextInt(4)).toList());
      default -> LEAVES.get(random.nextInt(LEAVES.size()));
    };
  }

  private static Object orNull(DataType type, Random random, double nulls) {
    // Spark's vectors lose their place among a struct's intervals after a null struct.
    boolean nullable =
        !(type instanceof StructType
            && type.existsRecursively(it -> it instanceof CalendarIntervalType));
    return nullable && random.nextDouble() < nulls ? null : value(type, random, nulls);
  }

  private static Object value(DataType type, Random random, double nulls) {
    long bits = random.nextLong() >> random.nextInt(Long.SIZE);
    return switch (type) {
      case NullType _ -> null;
      case UserDefinedType<?> udt -> value(udt.sqlType(), random, 0);
      case BooleanType _ -> bits < 0;
      case ByteType _ -> (byte) bits;
      case ShortType _ -> (short) bits;
      case IntegerType _, DateType _, YearMonthIntervalType _ -> (int) bits;
      case FloatType _ -> bits == 0 ? -0f : bits == -1 ? Float.NaN : (float) bits / 7;
      case DoubleType _ -> bits == 0 ? -0.0 : bits == -1 ? Double.NaN : bits / 7.0;
      case DecimalType decimal -> {
        // Powers of two and their neighbours are where the number of bytes changes.
        int length = random.nextInt(BigInteger.TEN.pow(decimal.precision()).bitLength());
        BigInteger size =
            random.nextBoolean()
                ? new BigInteger(length, random)
                : BigInteger.ONE.shiftLeft(length).subtract(BigInteger.valueOf(random.nextInt(2)));
        yield Decimal.apply(
            new BigDecimal(bits < 0 ? size.negate() : size, decimal.scale()),
            decimal.precision(),
            decimal.scale());
      }
      case StringType _ ->
          UTF8String.fromString(
              "é".repeat(random.nextInt(2)) + Long.toString(bits).repeat(random.nextInt(6)));
      case BinaryType _ -> bytes(random);
      case GeometryType _, GeographyType _ -> BinaryView.fromBytes(bytes(random));
      case VariantType _ -> new VariantVal(bytes(random), bytes(random));
      case CalendarIntervalType _ -> new CalendarInterval((int) bits, random.nextInt(), ~bits);
      case ArrayType array ->
          new GenericArrayData(
              Stream.generate(() -> orNull(array.elementType(), random, nulls))
                  .limit(random.nextInt(4))
                  .toArray());
      case MapType map -> {
        int size = random.nextInt(3);
        yield new ArrayBasedMapData(
            new GenericArrayData(
                IntStream.range(0, size).mapToObj(i -> UTF8String.fromString("k" + i)).toArray()),
            new GenericArrayData(
                Stream.generate(() -> orNull(map.valueType(), random, nulls))
                    .limit(size)
                    .toArray()));
      }
      // A struct's null interval has stale bytes in it, so there is none.
      case StructType struct ->
          new GenericInternalRow(
              Arrays.stream(struct.fields())
                  .map(StructField::dataType)
                  .map(
                      field ->
                          orNull(field, random, field instanceof CalendarIntervalType ? 0 : nulls))
                  .toArray());
      default -> bits;
    };
  }

  private static byte[] bytes(Random random) {
    byte[] bytes = new byte[random.nextInt(random.nextInt(10) == 0 ? 100 : 10)];
    random.nextBytes(bytes);
    return bytes;
  }
}

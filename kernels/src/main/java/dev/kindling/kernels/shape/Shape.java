package dev.kindling.kernels.shape;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.kindling.kernels.data.Lane;
import java.io.Serial;
import java.io.Serializable;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/**
 * What a kernel computes, with no column's name and no constant's value in it.
 *
 * @param nodes arguments before their users; equal subtrees are one node
 * @param gates what each row passes, in order
 * @param outputs the nodes computed for the rows that pass every gate
 */
public record Shape(List<Node> nodes, List<Gate> gates, List<Integer> outputs)
    implements Serializable {

  /**
   * A node that is evaluated for the rows that passed the gates before it.
   *
   * @param filters whether only rows for which it is true go on; else it counts only for its errors
   */
  public record Gate(int node, boolean filters) {}

  /** Reads what {@link #toString} wrote, or throws {@link IllegalArgumentException}. */
  public static Shape parse(String text) {
    return ShapeText.parse(text);
  }

  /** The lanes of the input columns, by ordinal. */
  public List<Lane> inputs() {
    List<Lane> lanes = new ArrayList<>();
    for (Node node : nodes) {
      if (node instanceof Node.Column) {
        lanes.add(node.lane());
      }
    }
    return lanes;
  }

  public int slotCount() {
    return (int) nodes.stream().filter(Node.Slot.class::isInstance).count();
  }

  /** Sixteen hex digits that are the same in every JVM. */
  public String hash() {
    try {
      byte[] digest = MessageDigest.getInstance("SHA-256").digest(toString().getBytes(UTF_8));
      return HexFormat.of().formatHex(digest, 0, 8);
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JVM has SHA-256", e);
    }
  }

  /** For example {@code n2 = add(c0:int, s0:int); n3 = year(c0:int); out(n2, n3)}. */
  @Override
  public String toString() {
    return ShapeText.print(this);
  }

  @Serial
  private Object writeReplace() {
    return new Text(toString());
  }

  /** Executors get the text, and look the functions up for themselves. */
  private record Text(String text) implements Serializable {
    @Serial
    private Object readResolve() {
      return parse(text);
    }
  }
}

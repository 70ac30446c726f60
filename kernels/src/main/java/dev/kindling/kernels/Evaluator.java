package dev.kindling.kernels;

import dev.kindling.kernels.data.Column;
import dev.kindling.kernels.run.Frame;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Runs one shape with one query's constants, for one thread. For each block: ask {@link #nextTier},
 * fill {@link #inputs}, {@link #run}, and {@link #count} the block on the tier that took it.
 */
public final class Evaluator {
  private final Engine engine;
  private final CachedShape cached;
  private final List<Long> slots;
  private final @Nullable Tier pinned;
  private final TierChooser chooser;
  private final List<Column> inputs;
  private final Map<Tier, Frame> frames = new EnumMap<>(Tier.class);
  private long blocks;
  private boolean isOverruled;
  private int allocatingBlocks;

  Evaluator(Engine engine, CachedShape cached, List<Long> slots, @Nullable Tier pinned) {
    this.engine = engine;
    this.cached = cached;
    this.slots = slots;
    this.pinned = pinned;
    this.chooser = engine.tierChooser;
    this.inputs = cached.shape().inputs().stream().map(Column::new).toList();
  }

  /** The columns to fill, by ordinal. */
  public List<Column> inputs() {
    return inputs;
  }

  /** The tier for the next block. It can change between any two. */
  public Tier nextTier() {
    if (!engine.hasVectorModule) {
      return Tier.SPARK;
    }
    Tier proposed = pinned != null ? pinned : cached.tier();
    Tier chosen = chooser.choose(proposed, blocks++);
    isOverruled = chosen != proposed;
    return chosen;
  }

  /** Runs a kernel tier, and gives what holds its results, or null if Spark must take the block. */
  public @Nullable Frame run(Tier tier, int rows) {
    try {
      Frame frame = frames.get(tier);
      if (frame == null) {
        frame = new Frame(cached.program(tier), inputs, slots);
        frames.put(tier, frame);
      }
      long before = Jit.allocated();
      boolean taken = frame.run(rows);
      // Twice in a row, because a first call may allocate to link a class.
      allocatingBlocks = Jit.allocated() == before ? 0 : allocatingBlocks + 1;
      if (allocatingBlocks > 1 && pinned == null && !isOverruled) {
        cached.cooled(tier);
        allocatingBlocks = 0;
      }
      if (!taken) {
        engine.blocksReevaluated.increment();
      }
      return taken ? frame : null;
    } catch (RuntimeException | LinkageError | AssertionError | StackOverflowError e) {
      fail(e);
      return null;
    }
  }

  public void count(Tier tier, int rows) {
    engine.count(tier, rows);
    saw(rows);
  }

  /** As {@link #count}, for rows that another shape counts: they only make this one hot. */
  public void saw(int rows) {
    cached.saw(rows, pinned == null || pinned == Tier.FUSED);
  }

  private void fail(Throwable cause) {
    if (pinned != null) {
      throw new IllegalStateException("the pinned tier cannot run shape " + cached.hash(), cause);
    }
    cached.failed(cause);
  }
}

package dev.kindling.kernels;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.kindling.kernels.emit.Emitter;
import dev.kindling.kernels.shape.BoundShape;
import dev.kindling.kernels.shape.Shape;
import dev.kindling.kernels.vector.Batch;
import java.nio.file.Path;
import java.util.Collection;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The bounded cache of shapes and their classes, shared by every query in the JVM. */
public final class Engine implements AutoCloseable {
  private static final int MAX_SHAPES = 1000;

  /** A shape takes one place in the cache for each so many nodes, to bound the memory too. */
  private static final int NODES_PER_PLACE = 256;

  private static final Supplier<Engine> SHARED =
      new Lazy<>(
          () ->
              new Engine(
                  Obstacle.hasVectorModule() ? Emitter.preferred() : Emitter.ofWidth(0),
                  MAX_SHAPES));

  final Emitter emitter;
  final Primitives primitives;
  final Warmer warmer;
  final LongAdder classesEmitted = new LongAdder();
  final LongAdder blocksReevaluated = new LongAdder();
  final boolean hasVectorModule = Obstacle.hasVectorModule();
  volatile boolean usesPrimitives = true;
  volatile TierChooser tierChooser = TierChooser.USUAL;

  private final Activity activity = new Activity();
  private final LongAdder shapesEvicted = new LongAdder();
  private final Cache<Shape, CachedShape> shapes;
  private final Map<Tier, LongAdder> rowsByTier = new EnumMap<>(Tier.class);
  private volatile @Nullable ShapeStore store;

  public Engine(Emitter emitter, int maxShapes) {
    this.emitter = emitter;
    for (Tier tier : Tier.values()) {
      rowsByTier.put(tier, new LongAdder());
    }
    primitives = new Primitives(emitter.vectorBits());
    warmer =
        new Warmer(
            () -> activity.hasTimeToSpare(System.nanoTime()),
            primitives.all(),
            Warmer.Patience.USUAL);
    if (Obstacle.find().isPresent()) {
      warmer.close();
    }
    // No one shape may push out more than a quarter of the others.
    int mostPlaces = Math.max(1, maxShapes / 4);
    shapes =
        Caffeine.newBuilder()
            .maximumWeight(maxShapes)
            .<Shape, CachedShape>weigher(
                (shape, _) -> Math.min(mostPlaces, 1 + shape.nodes().size() / NODES_PER_PLACE))
            .executor(Runnable::run)
            .evictionListener((_, evicted, _) -> evict(evicted))
            .build();
  }

  public static Engine shared() {
    return SHARED.get();
  }

  /** The simple name of a shape's fused class. */
  public static String className(String hash) {
    return "Shape_" + hash;
  }

  /**
   * Whether the primitives are warmed, and offered to shapes whose own class is not warm yet. They
   * are, unless this says otherwise before {@link #start}. A pinned tier is not affected.
   */
  public void setUsesPrimitives(boolean usesPrimitives) {
    this.usesPrimitives = usesPrimitives;
  }

  /** For the evaluators that are made from now on. */
  public void setTierChooser(TierChooser tierChooser) {
    this.tierChooser = tierChooser;
  }

  /**
   * Begins to warm, in the background, the shapes remembered in a folder and then the primitives.
   *
   * @param folder where hot shapes are kept across restarts, if anywhere
   */
  public void start(@Nullable Path folder) {
    if (folder != null) {
      ShapeStore opened = new ShapeStore(folder);
      opened.load().forEach(shape -> warmer.request(lookUp(shape).fusedWarmUp()));
      store = opened;
    }
    if (usesPrimitives) {
      primitives.all().forEach(warmer::request);
    }
  }

  /**
   * Begins to warm the operators' loops, after the primitives. See {@link Rehearsal} for the
   * further parts.
   */
  public void rehearse(List<Consumer<Batch>> more) {
    warmer.request(new Rehearsal(more));
  }

  /** The cache's entry for a shape. A miss emits nothing yet. */
  public CachedShape lookUp(Shape shape) {
    return shapes.get(shape, _ -> new CachedShape(this, shape));
  }

  /** An evaluator on a pinned tier, or with null, on the best warm tier for each block. */
  public Evaluator evaluator(BoundShape bound, @Nullable Tier pinned) {
    CachedShape cached =
        WarmUpThread.isCurrent() ? new CachedShape(this, bound.shape()) : lookUp(bound.shape());
    cached.hit();
    return new Evaluator(this, cached, bound.slots(), pinned);
  }

  public Collection<CachedShape> shapes() {
    return List.copyOf(shapes.asMap().values());
  }

  public Activity activity() {
    return activity;
  }

  /** Whether no query runs or has just arrived, and no kernel waits for the JIT. */
  public boolean isIdle() {
    return activity.isIdle(System.nanoTime()) && warmer.waiting() == 0;
  }

  /** The counters, by the names that users see. */
  public Map<String, Long> stats() {
    Map<String, Long> stats = new LinkedHashMap<>();
    stats.put("classes_emitted", classesEmitted.sum());
    rowsByTier.forEach((tier, rows) -> stats.put("rows_" + tier, rows.sum()));
    stats.put("blocks_reevaluated", blocksReevaluated.sum());
    stats.put("warming", (long) warmer.waiting());
    stats.put("shapes", shapes.estimatedSize());
    stats.put("shapes_evicted", shapesEvicted.sum());
    stats.put(
        "primitives_warm",
        primitives.all().stream().filter(p -> p.state() == WarmUp.State.WARM).count());
    stats.put("vector_bits", (long) emitter.vectorBits());
    return stats;
  }

  /** Stops warming. */
  @Override
  public void close() {
    warmer.close();
  }

  /** Counts rows that a tier has evaluated. */
  public void count(Tier tier, int rows) {
    if (!WarmUpThread.isCurrent()) {
      Objects.requireNonNull(rowsByTier.get(tier)).add(rows);
    }
  }

  void becameHot(Shape shape) {
    ShapeStore open = store;
    if (open != null) {
      open.rememberLater(shape);
    }
  }

  /** Tasks that are running the shape keep their own references, and finish on its code. */
  private void evict(@Nullable CachedShape evicted) {
    if (evicted != null) {
      shapesEvicted.increment();
      warmer.forget(evicted.fusedWarmUp());
    }
  }
}

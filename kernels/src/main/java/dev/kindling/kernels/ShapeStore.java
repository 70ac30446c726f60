package dev.kindling.kernels;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.kindling.kernels.shape.Shape;
import java.io.IOException;
import java.io.InputStream;
import java.lang.System.Logger.Level;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The shapes that were hot most recently, kept in a folder for the next start: a line with the
 * format's version, then a shape's text on each line. Servers that share the folder take turns to
 * add to what is there.
 */
final class ShapeStore {
  static final String FILE = "shapes.txt";
  static final int MAX_SHAPES = 32;

  private static final int VERSION = 1;
  private static final String HEADER = "kindling-shapes ";
  private static final Pattern HEADER_LINE = Pattern.compile("\\W*" + HEADER + "(\\d{1,9})");
  private static final int MAX_SHAPE_LENGTH = 32_000;
  private static final int MAX_BYTES = (MAX_SHAPES + 1) * MAX_SHAPE_LENGTH;

  /**
   * One for the JVM, because a file lock parts processes and not threads. Behind a disk that hangs,
   * no more shapes wait than the file would hold.
   */
  private static final Executor WRITER =
      new ThreadPoolExecutor(
          1,
          1,
          0,
          TimeUnit.SECONDS,
          new ArrayBlockingQueue<>(MAX_SHAPES),
          Thread.ofPlatform()
              .daemon()
              .name("kindling-shapes")
              // The default handler of an executor ends its JVM.
              .uncaughtExceptionHandler(
                  (_, e) -> Warnings.once("Kindling could not remember a shape", e))
              .factory(),
          new ThreadPoolExecutor.DiscardOldestPolicy());

  private final Path folder;
  private final AtomicBoolean warned = new AtomicBoolean();

  ShapeStore(Path folder) {
    this.folder = folder;
  }

  /** What can be read of the file, most recent first. */
  List<Shape> load() {
    try {
      return read();
    } catch (IOException e) {
      warn("cannot be read: " + e);
      return List.of();
    }
  }

  void rememberLater(Shape shape) {
    WRITER.execute(() -> remember(shape));
  }

  void remember(Shape shape) {
    if (shape.toString().length() >= MAX_SHAPE_LENGTH) {
      return;
    }
    try {
      Files.createDirectories(folder);
      try (FileChannel channel = FileChannel.open(folder.resolve("shapes.lock"), CREATE, WRITE);
          FileLock _ = channel.lock()) {
        List<String> lines = new ArrayList<>(List.of(HEADER + VERSION, shape.toString()));
        read().stream()
            .filter(other -> !other.equals(shape))
            .limit(MAX_SHAPES - 1)
            .forEach(other -> lines.add(other.toString()));
        Path draft = Files.write(folder.resolve("shapes.new"), lines);
        Files.move(draft, folder.resolve(FILE), ATOMIC_MOVE);
      }
    } catch (IOException e) {
      warn("cannot be written: " + e);
    }
  }

  /** Skips what is damaged. Refuses a newer file, so that nothing writes over it. */
  private List<Shape> read() throws IOException {
    Path file = folder.resolve(FILE);
    if (!Files.exists(file)) {
      return List.of();
    }
    if (!Files.isRegularFile(file)) {
      throw new IOException("it is not a regular file"); // Opening a pipe would hang the start.
    }
    List<String> lines;
    try (InputStream in = Files.newInputStream(file)) {
      String text = new String(in.readNBytes(MAX_BYTES), UTF_8);
      lines = text.lines().map(String::strip).filter(line -> !line.isEmpty()).toList();
    }
    Matcher header = HEADER_LINE.matcher(lines.isEmpty() ? "" : lines.getFirst());
    if (!header.matches()) {
      warn("is damaged: it does not start with '" + HEADER + VERSION + "'");
      return List.of();
    }
    if (Integer.parseInt(header.group(1)) > VERSION) {
      throw new IOException("it has format version " + header.group(1) + ", from a newer Kindling");
    }
    List<Shape> shapes = new ArrayList<>();
    for (String line : lines.subList(1, Math.min(lines.size(), MAX_SHAPES + 1))) {
      try {
        shapes.add(Shape.parse(line));
      } catch (RuntimeException | StackOverflowError e) {
        warn("is damaged: a line is not a shape that this Kindling knows");
      }
    }
    return shapes;
  }

  private void warn(String problem) {
    if (!warned.getAndSet(true)) {
      String message =
          "Kindling's file of remembered shapes, " + folder.resolve(FILE) + ", " + problem;
      System.getLogger("dev.kindling").log(Level.WARNING, message + ". Queries are not affected.");
    }
  }
}

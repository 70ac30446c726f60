package dev.kindling.cli;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Relays HTTP to a port on loopback, byte for byte so that signatures hold, and notes requests. */
final class RequestCounter implements AutoCloseable {
  private static final Pattern REQUEST = Pattern.compile("(GET|HEAD) /\\S* HTTP/1.1\r\n");

  private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  private final List<Queue<String>> sent = new CopyOnWriteArrayList<>();

  RequestCounter(int target) throws IOException {
    Thread.startVirtualThread(() -> accept(target));
  }

  int port() {
    return listener.getLocalPort();
  }

  /** The reads so far. */
  long count() {
    return sent.stream()
        .mapToLong(text -> REQUEST.matcher(String.join("", text)).results().count())
        .sum();
  }

  private void accept(int target) {
    try {
      while (true) {
        Socket client = listener.accept();
        Socket server = new Socket(InetAddress.getLoopbackAddress(), target);
        Queue<String> text = new ConcurrentLinkedQueue<>();
        sent.add(text);
        Thread.startVirtualThread(() -> relay(client, server, text::add));
        Thread.startVirtualThread(() -> relay(server, client, _ -> {}));
      }
    } catch (IOException _) {
      // It has been closed.
    }
  }

  private static void relay(Socket from, Socket to, Consumer<String> observer) {
    byte[] buffer = new byte[1 << 16];
    try (from;
        to) {
      for (int length; (length = from.getInputStream().read(buffer)) > 0; ) {
        observer.accept(new String(buffer, 0, length, StandardCharsets.ISO_8859_1));
        to.getOutputStream().write(buffer, 0, length);
      }
    } catch (IOException _) {
      // The other direction has ended the connection.
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}

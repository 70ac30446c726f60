package dev.kindling.connect;

import dev.kindling.spark.Settings;
import org.apache.spark.sql.internal.SQLConf;
import org.sparkproject.connect.grpc.Metadata;

/** The {@code kindling} option of a connection string: the mode that its session starts in. */
final class ConnectionMode {
  /** Clients send the options that they do not know as headers, with every call. */
  static final Metadata.Key<String> HEADER =
      Metadata.Key.of("kindling", Metadata.ASCII_STRING_MARSHALLER);

  /** The option as last applied. It is a setting, so that a cloned session remembers it too. */
  private static final String APPLIED = "spark.kindling.connection.mode";

  private ConnectionMode() {}

  /** Sets the session's mode, unless the client has chosen another since the option was applied. */
  static void apply(String option, SQLConf conf) {
    String mode = Modes.name(Modes.parse(option, "the connection string's kindling option"));
    synchronized (conf) {
      if (!conf.contains(Settings.MODE) || !mode.equals(conf.getConfString(APPLIED, ""))) {
        conf.setConfString(Settings.MODE, mode);
        conf.setConfString(APPLIED, mode);
      }
    }
  }
}

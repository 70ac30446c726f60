package dev.kindling.bench.engines;

import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import java.io.IOException;
import java.util.Map;
import javax.management.JMException;
import javax.management.MBeanServerConnection;
import javax.management.ObjectName;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;

/**
 * Reads Spark's {@code CodegenMetrics} through local JMX. A stock server has no SQL for it, and a
 * query that asked would compile classes of its own.
 */
final class JaninoCounter {
  static final Map<String, String> SETTINGS =
      Map.of("spark.metrics.conf.*.sink.jmx.class", "org.apache.spark.metrics.sink.JmxSink");
  static final String JVM_FLAG = "-Djava.rmi.server.hostname=127.0.0.1";

  private static final String COMPILES = "metrics:name=*.CodeGenerator.compilationTime,*";

  private JaninoCounter() {}

  @SuppressWarnings("BanJNDI") // The address is that of a JVM that this one started.
  static long read(ProcessHandle server) {
    try (JMXConnector jmx = JMXConnectorFactory.connect(address(server))) {
      MBeanServerConnection beans = jmx.getMBeanServerConnection();
      ObjectName compiles =
          beans.queryNames(new ObjectName(COMPILES), null).stream()
              .findFirst()
              .orElseThrow(() -> new IOException("the server publishes no " + COMPILES));
      return (Long) beans.getAttribute(compiles, "Count");
    } catch (IOException | JMException | AttachNotSupportedException e) {
      throw new IllegalStateException("cannot count Janino's classes: " + e.getMessage(), e);
    }
  }

  private static JMXServiceURL address(ProcessHandle server)
      throws IOException, AttachNotSupportedException {
    VirtualMachine jvm = VirtualMachine.attach(Long.toString(server.pid()));
    try {
      return new JMXServiceURL(jvm.startLocalManagementAgent());
    } finally {
      jvm.detach();
    }
  }
}

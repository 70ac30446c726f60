package dev.kindling.connect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.SparkConf;
import org.junit.jupiter.api.Test;

class ConnectSetupTest {
  private static final String RELATIONS = "spark.connect.extensions.relation.classes";
  private static final String EXPRESSIONS = "spark.connect.extensions.expression.classes";
  private static final String INTERCEPTORS = "spark.connect.grpc.interceptor.classes";

  @Test
  void theUsersOwnClassesAreKeptAndNoneIsAddedTwice() {
    SparkConf conf = new SparkConf(false).set(RELATIONS, "a.B, c.D").set(INTERCEPTORS, "e.F");
    ConnectSetup.register(conf);
    ConnectSetup.register(conf);
    assertThat(conf.get(RELATIONS)).isEqualTo("a.B,c.D," + KindlingRelationPlugin.class.getName());
    assertThat(conf.get(EXPRESSIONS)).isEqualTo(KindlingExpressionPlugin.class.getName());
    assertThat(conf.get(INTERCEPTORS)).isEqualTo(RoutingInterceptor.class.getName() + ",e.F");
  }

  @Test
  void registeringNeedsNoSparkConnect() throws Exception {
    List<URL> path = new ArrayList<>(List.of(Path.of("target/classes").toUri().toURL()));
    String jars = Files.readString(Path.of("target/spark.classpath")).strip();
    for (String jar : jars.split(File.pathSeparator, -1)) {
      if (!Path.of(jar).toFile().getName().startsWith("spark-connect")) {
        path.add(Path.of(jar).toUri().toURL());
      }
    }
    try (var loader =
        new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      assertThatThrownBy(() -> loader.loadClass(RoutingInterceptor.class.getName()))
          .isInstanceOf(NoClassDefFoundError.class);
      Class<?> confType = loader.loadClass(SparkConf.class.getName());
      Object conf = confType.getConstructor(boolean.class).newInstance(false);
      loader
          .loadClass(ConnectSetup.class.getName())
          .getMethod("register", confType)
          .invoke(null, conf);
      assertThat(confType.getMethod("get", String.class).invoke(conf, INTERCEPTORS))
          .isEqualTo(RoutingInterceptor.class.getName());
    }
  }
}

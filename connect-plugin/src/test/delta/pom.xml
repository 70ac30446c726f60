<?xml version="1.0" encoding="UTF-8"?>
<!-- The trials fetch Delta Lake and a JDBC driver with this, apart from the build, whose libraries it would change. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.kindling</groupId>
  <artifactId>delta-trial</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>io.delta</groupId>
      <artifactId>delta-spark_4.2_2.13</artifactId>
      <version>4.4.1</version>
    </dependency>
    <dependency>
      <groupId>org.postgresql</groupId>
      <artifactId>postgresql</artifactId>
      <version>42.7.7</version>
    </dependency>
  </dependencies>

  <build>
    <defaultGoal>dependency:copy-dependencies</defaultGoal>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.11.0</version>
        <configuration>
          <includeGroupIds>io.delta,io.unitycatalog,org.postgresql</includeGroupIds>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>

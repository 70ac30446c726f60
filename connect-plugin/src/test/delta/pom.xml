<?xml version="1.0" encoding="UTF-8"?>
<!-- InstallTrial fetches Delta Lake with this, apart from the build, whose libraries it would change. -->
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
  </dependencies>

  <build>
    <defaultGoal>dependency:copy-dependencies</defaultGoal>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.11.0</version>
        <configuration>
          <includeGroupIds>io.delta,io.unitycatalog</includeGroupIds>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>

<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>com.example</groupId>
  <artifactId>library-user</artifactId>
  <version>1</version>
  <description>A user's project, outside tealrun's build. Its source is the README's example.</description>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.tealrun</groupId>
      <artifactId>tealrun-runner</artifactId>
      <version>${tealrun.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-enforcer-plugin</artifactId>
        <version>3.6.3</version>
        <configuration>
          <rules>
            <dependencyConvergence />
            <bannedDependencies>
              <excludes>
                <exclude>org.slf4j</exclude>
                <exclude>org.apache.logging.log4j</exclude>
                <exclude>ch.qos.*</exclude>
                <exclude>log4j</exclude>
                <exclude>io.netty</exclude>
                <exclude>software.amazon.awssdk</exclude>
              </excludes>
              <includes>
                <include>org.slf4j:slf4j-api</include>
              </includes>
            </bannedDependencies>
          </rules>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>

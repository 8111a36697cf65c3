<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.tealrun</groupId>
    <artifactId>tealrun-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>tealrun-fabric</artifactId>
  <description>The command line in one jar, for a Spark job definition in Microsoft Fabric.</description>

  <properties>
    <program>${project.basedir}/../cli/target</program>
  </properties>

  <dependencies>
    <!-- This only orders the build: the launcher has to run without any library. -->
    <dependency>
      <groupId>io.tealrun</groupId>
      <artifactId>tealrun-cli</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <version>3.1.0</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <jar destfile="${project.build.directory}/tealrun-fabric.jar" level="1">
                  <fileset dir="${project.build.outputDirectory}" />
                  <zipfileset dir="${program}" prefix="program" includes="tealrun.jar lib/*.jar lib/*_linux_*" />
                  <manifest>
                    <attribute name="Main-Class" value="io.tealrun.fabric.Main" />
                  </manifest>
                </jar>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <!-- The libraries of Fabric's Runtime 2.0 that tealrun has in other versions, for a test. -->
      <id>interop</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-dependency-plugin</artifactId>
            <executions>
              <execution>
                <phase>package</phase>
                <goals>
                  <goal>copy</goal>
                </goals>
                <configuration>
                  <outputDirectory>${project.build.directory}/runtime</outputDirectory>
                  <artifactItems>
                    <artifactItem>
                      <groupId>org.apache.hadoop</groupId>
                      <artifactId>hadoop-client-api</artifactId>
                      <version>3.4.2</version>
                    </artifactItem>
                    <artifactItem>
                      <groupId>org.apache.hadoop</groupId>
                      <artifactId>hadoop-client-runtime</artifactId>
                      <version>3.4.2</version>
                    </artifactItem>
                    <artifactItem>
                      <groupId>org.apache.hadoop</groupId>
                      <artifactId>hadoop-azure</artifactId>
                      <version>3.4.2</version>
                    </artifactItem>
                    <artifactItem>
                      <groupId>io.delta</groupId>
                      <artifactId>delta-kernel-api</artifactId>
                      <version>4.2.0</version>
                    </artifactItem>
                    <artifactItem>
                      <groupId>io.delta</groupId>
                      <artifactId>delta-kernel-defaults</artifactId>
                      <version>4.2.0</version>
                    </artifactItem>
                    <artifactItem>
                      <groupId>com.fasterxml.jackson.core</groupId>
                      <artifactId>jackson-core</artifactId>
                      <version>2.20.0</version>
                    </artifactItem>
                    <artifactItem>
                      <groupId>com.fasterxml.jackson.core</groupId>
                      <artifactId>jackson-databind</artifactId>
                      <version>2.20.0</version>
                    </artifactItem>
                    <artifactItem>
                      <groupId>com.fasterxml.jackson.core</groupId>
                      <artifactId>jackson-annotations</artifactId>
                      <version>2.20</version>
                    </artifactItem>
                    <artifactItem>
                      <groupId>org.apache.parquet</groupId>
                      <artifactId>parquet-hadoop</artifactId>
                      <version>1.16.0</version>
                    </artifactItem>
                    <artifactItem>
                      <groupId>com.squareup.okhttp3</groupId>
                      <artifactId>okhttp</artifactId>
                      <version>3.12.12</version>
                    </artifactItem>
                    <artifactItem>
                      <groupId>com.squareup.okio</groupId>
                      <artifactId>okio</artifactId>
                      <version>1.17.6</version>
                    </artifactItem>
                  </artifactItems>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>

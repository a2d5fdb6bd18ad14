<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>org.keymix</groupId>
  <artifactId>keymix</artifactId>
  <version>0.2.0</version>
  <name>keymix</name>
  <description>From keystroke logs to a finished Bayesian analysis of fluent typing and hesitations</description>

  <properties>
    <maven.compiler.release>25</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <excludedGroups>long</excludedGroups>
    <!-- Numeric results hold arrays; none is compared or hashed. -->
    <errorprone>-Xplugin:ErrorProne -Xep:ArrayRecordComponent:OFF -XepExcludedPaths:.*/generated-sources/.*</errorprone>
  </properties>

  <dependencyManagement>
    <dependencies>
      <!-- Gives jqwik the same JUnit Platform version as Jupiter. -->
      <dependency>
        <groupId>org.junit</groupId>
        <artifactId>junit-bom</artifactId>
        <version>6.1.3</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>org.jspecify</groupId>
      <artifactId>jspecify</artifactId>
      <version>1.0.1</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
      <!-- Required only by the command line. -->
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>de.siegmar</groupId>
      <artifactId>fastcsv</artifactId>
      <version>4.4.1</version>
    </dependency>
    <dependency>
      <groupId>org.dhatim</groupId>
      <artifactId>fastexcel-reader</artifactId>
      <version>0.20.2</version>
    </dependency>
    <dependency>
      <groupId>org.codehaus.guessencoding</groupId>
      <artifactId>guessencoding</artifactId>
      <version>1.4</version>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.woodstox</groupId>
      <artifactId>woodstox-core</artifactId>
      <version>7.4.0</version>
    </dependency>
    <dependency>
      <groupId>tools.jackson.dataformat</groupId>
      <artifactId>jackson-dataformat-toml</artifactId>
      <version>3.3.1</version>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-rng-core</artifactId>
      <version>1.7</version>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-rng-sampling</artifactId>
      <version>1.7</version>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-statistics-distribution</artifactId>
      <version>1.3</version>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-numbers-gamma</artifactId>
      <version>1.3</version>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-statistics-descriptive</artifactId>
      <version>1.2</version>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-statistics-interval</artifactId>
      <version>1.2</version>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-text</artifactId>
      <version>1.15.0</version>
    </dependency>
    <dependency>
      <groupId>commons-codec</groupId>
      <artifactId>commons-codec</artifactId>
      <version>1.23.0</version>
    </dependency>
    <dependency>
      <groupId>commons-io</groupId>
      <artifactId>commons-io</artifactId>
      <version>2.22.0</version>
    </dependency>
    <dependency>
      <groupId>org.ejml</groupId>
      <artifactId>ejml-ddense</artifactId>
      <version>0.46.1</version>
    </dependency>
    <dependency>
      <groupId>org.apache.pdfbox</groupId>
      <artifactId>pdfbox</artifactId>
      <version>3.0.8</version>
    </dependency>
    <!-- Silences PDFBox in the runnable jar. A program that uses the library keeps its own logging. -->
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <version>2.0.20</version>
      <scope>runtime</scope>
      <optional>true</optional>
    </dependency>

    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <version>3.27.7</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>net.jqwik</groupId>
      <artifactId>jqwik</artifactId>
      <version>1.9.3</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.seleniumhq.selenium</groupId>
      <artifactId>selenium-chrome-driver</artifactId>
      <version>4.55.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.commonmark</groupId>
      <artifactId>commonmark</artifactId>
      <version>0.33.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <resources>
      <resource>
        <directory>src/main/resources</directory>
      </resource>
      <resource>
        <directory>.</directory>
        <targetPath>META-INF</targetPath>
        <includes>
          <include>THIRD-PARTY-NOTICES.txt</include>
        </includes>
      </resource>
    </resources>
    <plugins>
      <plugin>
        <artifactId>maven-enforcer-plugin</artifactId>
        <version>3.8.0</version>
        <executions>
          <execution>
            <goals>
              <goal>enforce</goal>
            </goals>
            <configuration>
              <rules>
                <requireJavaVersion>
                  <version>[25,)</version>
                  <message>keymix needs Java 25 or later, and Maven runs on Java ${java.version}. Install JDK 25 and set JAVA_HOME to it.</message>
                </requireJavaVersion>
                <requireMavenVersion>
                  <version>[3.10,)</version>
                  <message>keymix needs Maven 3.10 or later, and this is Maven ${maven.version}. Install it from https://maven.apache.org.</message>
                </requireMavenVersion>
              </rules>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.5.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
        <configuration>
          <!-- Inline string concatenation avoids the start-up cost of method handles. -->
          <compilerArgs>
            <arg>-XDstringConcat=inline</arg>
          </compilerArgs>
        </configuration>
        <executions>
          <!-- The benchmarks use test fixtures, and have their own output directory for bench/run. -->
          <execution>
            <id>compile-benchmarks</id>
            <phase>process-test-classes</phase>
            <goals>
              <goal>testCompile</goal>
            </goals>
            <configuration>
              <compileSourceRoots>
                <root>${project.basedir}/bench/java</root>
              </compileSourceRoots>
              <outputDirectory>${project.build.directory}/bench-classes</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.7.0</version>
        <configuration>
          <argLine>-Xmx2g -XX:+UseParallelGC</argLine>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <version>3.5.1</version>
        <configuration>
          <archive>
            <manifestEntries>
              <Automatic-Module-Name>org.keymix</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <!-- The sources and Javadoc jars are bound to verify, so that the launchers' build skips them. -->
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
        <version>3.5.0</version>
        <configuration>
          <excludeResources>true</excludeResources>
        </configuration>
        <executions>
          <execution>
            <phase>verify</phase>
            <goals>
              <goal>jar-no-fork</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
        <version>3.12.0</version>
        <configuration>
          <legacyMode>true</legacyMode>
          <!-- Resolves internal types without documenting them. -->
          <additionalOptions>
            <option>-classpath '${project.build.directory}/keymix.jar'</option>
          </additionalOptions>
          <doclint>all,-missing</doclint>
          <quiet>true</quiet>
          <failOnWarnings>true</failOnWarnings>
          <bottom>Types that have no page here are internal, and so is any member that names one or is not listed.</bottom>
          <!-- The public types. PublicApiTest reads this list. -->
          <sourceFileIncludes>
            <include>org/keymix/Keymix.java</include>
            <include>org/keymix/Demo.java</include>
            <include>org/keymix/run/InputException.java</include>
            <include>org/keymix/run/Monitor.java</include>
            <include>org/keymix/table/Table.java</include>
            <include>org/keymix/table/Column.java</include>
            <include>org/keymix/table/Factor.java</include>
            <include>org/keymix/table/Numeric.java</include>
            <include>org/keymix/writing/Corpus.java</include>
            <include>org/keymix/writing/Session.java</include>
            <include>org/keymix/writing/Excluded.java</include>
            <include>org/keymix/model/Cell.java</include>
            <include>org/keymix/model/MissingSlope.java</include>
            <include>org/keymix/model/ModelSpec.java</include>
            <include>org/keymix/model/Preset.java</include>
            <include>org/keymix/posterior/BayesFactor.java</include>
            <include>org/keymix/posterior/CellEstimate.java</include>
            <include>org/keymix/posterior/Comparison.java</include>
            <include>org/keymix/posterior/Components.java</include>
            <include>org/keymix/posterior/Contrast.java</include>
            <include>org/keymix/posterior/Contrasts.java</include>
            <include>org/keymix/posterior/Convergence.java</include>
            <include>org/keymix/posterior/Diagnostics.java</include>
            <include>org/keymix/posterior/Estimate.java</include>
            <include>org/keymix/posterior/ResponseDifference.java</include>
            <include>org/keymix/posterior/ParameterEstimate.java</include>
            <include>org/keymix/posterior/ParticipantEstimate.java</include>
            <include>org/keymix/posterior/PredictiveCheck.java</include>
            <include>org/keymix/posterior/RankHistogram.java</include>
            <include>org/keymix/posterior/Prediction.java</include>
            <include>org/keymix/posterior/WriterSummary.java</include>
            <include>org/keymix/posterior/Threshold.java</include>
            <include>org/keymix/study/Analysis.java</include>
            <include>org/keymix/study/Design.java</include>
            <include>org/keymix/study/Inspection.java</include>
            <include>org/keymix/study/LanguageFile.java</include>
            <include>org/keymix/study/ModelResult.java</include>
            <include>org/keymix/study/Option.java</include>
            <include>org/keymix/study/PartialResultsException.java</include>
            <include>org/keymix/study/Provenance.java</include>
            <include>org/keymix/study/Reduction.java</include>
            <include>org/keymix/study/Results.java</include>
            <include>org/keymix/study/Score.java</include>
            <include>org/keymix/study/Settings.java</include>
            <include>org/keymix/study/SideBySide.java</include>
            <include>org/keymix/study/Storage.java</include>
            <include>org/keymix/study/TruncatedCheck.java</include>
                <include>org/keymix/study/UntruncatedComparison.java</include>
            <include>org/keymix/simulation/Criterion.java</include>
            <include>org/keymix/simulation/Effect.java</include>
            <include>org/keymix/simulation/Population.java</include>
            <include>org/keymix/simulation/PowerPlan.java</include>
            <include>org/keymix/simulation/PowerResults.java</include>
            <include>org/keymix/simulation/Rate.java</include>
            <include>org/keymix/simulation/Recovery.java</include>
            <include>org/keymix/simulation/Replicate.java</include>
            <include>org/keymix/simulation/Scenario.java</include>
            <include>org/keymix/simulation/Shard.java</include>
            <include>org/keymix/simulation/Size.java</include>
          </sourceFileIncludes>
        </configuration>
        <executions>
          <execution>
            <phase>verify</phase>
            <goals>
              <goal>jar</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <version>3.6.2</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/keymix.jar</outputFile>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/*.SF</exclude>
                    <exclude>META-INF/*.RSA</exclude>
                    <exclude>**/module-info.class</exclude>
                  </excludes>
                </filter>
                <!-- No log is validated against a schema. -->
                <filter>
                  <artifact>com.fasterxml.woodstox:woodstox-core</artifact>
                  <excludes>
                    <exclude>com/ctc/wstx/msv/**</exclude>
                    <exclude>com/ctc/wstx/shaded/**</exclude>
                    <exclude>META-INF/services/*msv*</exclude>
                    <exclude>META-INF/services/*validation*</exclude>
                  </excludes>
                </filter>
                <!-- Only the edit distance is used. The rest would need java.scripting in the image. -->
                <filter>
                  <artifact>org.apache.commons:commons-text</artifact>
                  <includes>
                    <include>org/apache/commons/text/similarity/**</include>
                    <include>META-INF/*.txt</include>
                  </includes>
                </filter>
                <!-- No PDF is read, and those written use only the Identity character map. -->
                <filter>
                  <artifact>org.apache.pdfbox:fontbox</artifact>
                  <excludes>
                    <exclude>%regex[org/apache/fontbox/cmap/(?!Identity-)[^.]+]</exclude>
                  </excludes>
                </filter>
              </filters>
              <transformers>
                <!-- Every library's licence and notice is kept, not only the first of each name. -->
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/LICENSE</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/LICENSE.txt</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/NOTICE</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/NOTICE.txt</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <mainClass>org.keymix.cli.Main</mainClass>
                  <manifestEntries>
                    <Multi-Release>true</Multi-Release>
                  </manifestEntries>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Active unless -Dquick is set. The launchers set it, because users need no linters. -->
    <profile>
      <id>lint</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <groupId>com.diffplug.spotless</groupId>
            <artifactId>spotless-maven-plugin</artifactId>
            <version>3.12.0</version>
            <configuration>
              <java>
                <includes>
                  <include>src/main/java/**/*.java</include>
                  <include>src/test/java/**/*.java</include>
                  <include>bench/java/**/*.java</include>
                </includes>
                <googleJavaFormat>
                  <version>2.0.0</version>
                </googleJavaFormat>
              </java>
            </configuration>
            <executions>
              <execution>
                <phase>validate</phase>
                <goals>
                  <goal>check</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <configuration>
              <failOnWarning>true</failOnWarning>
              <compilerArgs combine.children="append">
                <arg>-XDcompilePolicy=simple</arg>
                <arg>--should-stop=ifError=FLOW</arg>
              </compilerArgs>
              <annotationProcessorPaths>
                <path>
                  <groupId>com.google.errorprone</groupId>
                  <artifactId>error_prone_core</artifactId>
                  <version>2.54.0</version>
                </path>
                <path>
                  <groupId>com.uber.nullaway</groupId>
                  <artifactId>nullaway</artifactId>
                  <version>0.14.4</version>
                </path>
              </annotationProcessorPaths>
            </configuration>
            <executions>
              <execution>
                <id>default-compile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${errorprone} -Xep:NullAway:ERROR -XepOpt:NullAway:AnnotatedPackages=org.keymix</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>default-testCompile</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${errorprone} -Xep:NullAway:OFF -XepOpt:NullAway:AnnotatedPackages=org.keymix</arg>
                  </compilerArgs>
                </configuration>
              </execution>
              <execution>
                <id>compile-benchmarks</id>
                <configuration>
                  <compilerArgs combine.children="append">
                    <arg>${errorprone} -Xep:NullAway:OFF -XepOpt:NullAway:AnnotatedPackages=org.keymix</arg>
                  </compilerArgs>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <!-- NoticesTest reads this list. -->
          <plugin>
            <artifactId>maven-dependency-plugin</artifactId>
            <version>3.11.0</version>
            <executions>
              <execution>
                <phase>generate-test-resources</phase>
                <goals>
                  <goal>list</goal>
                </goals>
                <configuration>
                  <includeScope>runtime</includeScope>
                  <outputFile>${project.build.directory}/dependencies.txt</outputFile>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <!-- target/image/keymix: an application image with a Java runtime, for the build platform. -->
    <profile>
      <id>image</id>
      <properties>
        <image>${project.build.directory}/image/keymix</image>
        <image.modules>java.base,java.desktop,java.sql,jdk.charsets,jdk.httpserver</image.modules>
      </properties>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-antrun-plugin</artifactId>
            <version>3.2.0</version>
            <executions>
              <execution>
                <phase>package</phase>
                <goals>
                  <goal>run</goal>
                </goals>
                <configuration>
                  <target>
                    <delete dir="${image}" removeNotFollowedSymlinks="true"/>
                    <copy todir="${image}">
                      <fileset dir="${project.basedir}" includes="keymix keymix.cmd THIRD-PARTY-NOTICES.txt"/>
                    </copy>
                    <chmod file="${image}/keymix" perm="a+x"/>
                    <copy todir="${image}/lib">
                      <fileset dir="${project.basedir}/src/launcher"/>
                      <fileset file="${project.build.directory}/keymix.jar"/>
                    </copy>
                    <exec executable="${java.home}/bin/jlink" failonerror="true">
                      <arg line="--add-modules ${image.modules} --no-header-files --no-man-pages --output"/>
                      <arg file="${image}/runtime"/>
                    </exec>
                    <!-- Archives the JDK's classes. The launchers archive keymix's at the installed path. -->
                    <exec executable="${image}/runtime/bin/java" failonerror="true">
                      <arg line="-Xshare:dump -Xlog:disable"/>
                    </exec>
                  </target>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <!-- The tests tagged "long", which refit hundreds of simulated studies. -->
    <profile>
      <id>long</id>
      <properties>
        <groups>long</groups>
        <excludedGroups/>
      </properties>
    </profile>
  </profiles>
</project>

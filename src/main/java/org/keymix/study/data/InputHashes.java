package org.keymix.study.data;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.codec.digest.DigestUtils;
import org.keymix.io.InputFile;
import org.keymix.io.InputFileSet;
import org.keymix.io.OutputManifest;
import org.keymix.io.RealPaths;
import org.keymix.logs.read.LogFileReader;
import org.keymix.run.Workers;
import org.keymix.study.Provenance;

/** SHA-256 hashes of the input files, used to detect changed data. */
public final class InputHashes {
  private InputHashes() {}

  /** Hashes the files in {@code paths} and the candidate data files in its directories. */
  public static List<Provenance.File> hashFiles(List<Path> paths, Workers workers) {
    List<Path> files;
    try (InputFileSet sources = InputFileSet.of(paths, Map.of(), LogFileReader::hasLogSignature)) {
      files = sources.getPaths().stream().map(RealPaths::resolveRealPath).toList();
    }
    return workers.mapIndices(
        files.size(),
        i ->
            new Provenance.File(
                OutputManifest.toPortablePath(files.get(i)), computeSha256(files.get(i))));
  }

  /** Returns one message per changed, added or removed file. */
  public static List<String> describeChanges(
      List<Provenance.File> recorded, List<Provenance.File> current) {
    Map<String, Provenance.File> unmatchedByPath = new LinkedHashMap<>();
    recorded.forEach(file -> unmatchedByPath.put(file.path(), file));
    List<String> differences = new ArrayList<>();
    for (Provenance.File file : current) {
      Provenance.File recordedFile = unmatchedByPath.remove(file.path());
      if (!file.equals(recordedFile)) {
        differences.add(file.name() + (recordedFile == null ? " is new" : " has changed"));
      }
    }
    unmatchedByPath.values().forEach(file -> differences.add(file.name() + " was removed"));
    return differences;
  }

  private static String computeSha256(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return DigestUtils.sha256Hex(in);
    } catch (IOException e) {
      throw InputFile.of(file).createReadError(e);
    }
  }
}

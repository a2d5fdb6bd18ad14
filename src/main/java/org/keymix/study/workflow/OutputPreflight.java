package org.keymix.study.workflow;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.keymix.io.AtomicOutput;
import org.keymix.model.design.Model;
import org.keymix.study.RunMode;
import org.keymix.study.export.WriterCsvWriter;
import org.keymix.study.fit.AnalysisPlan;

/** Checks, between planning and sampling, that the planned output can be written. */
final class OutputPreflight {
  // Lower bounds, so that no output that would fit is rejected.
  private static final long BYTES_PER_DRAWN_VALUE = 15;
  private static final long BYTES_PER_HESITATION_ROW = 25;
  private static final long BYTES_PER_PARTICIPANT = 200;

  private OutputPreflight() {}

  static void checkOutput(
      Path directory,
      List<Path> protectedPaths,
      List<AnalysisPlan> plans,
      RunMode mode,
      int drawCount) {
    List<String> names =
        new ArrayList<>(
            List.of(
                "logs.csv",
                "notes.txt",
                WriterCsvWriter.WRITERS_FILE,
                WriterCsvWriter.RELIABILITY_FILE));
    long byteCount = 0;
    for (AnalysisPlan plan : plans) {
      for (Model model : plan.getAllModels()) {
        names.add(AnalysisPipeline.getDrawsPath(model));
        byteCount +=
            BYTES_PER_DRAWN_VALUE * drawCount * model.getParameters().size()
                + BYTES_PER_PARTICIPANT * model.getParticipants().size();
      }
      if (!plan.writers().outcomes().isEmpty()) {
        names.add(WriterCsvWriter.ASSOCIATIONS_FILE);
      }
      if (plan.writers().savesDraws()) {
        names.add(plan.outputPrefix() + AnalysisPipeline.WRITER_DRAWS_FILE);
      }
      if (plan.loo()) {
        names.addAll(List.of("comparison.csv", plan.outputPrefix() + AnalysisPipeline.HIGH_K_FILE));
      }
      if (mode == RunMode.ANALYSE && plan.getLeadingModel().getSpec().preset().isMixture()) {
        names.add(plan.outputPrefix() + AnalysisPipeline.HESITATIONS_FILE);
        byteCount += BYTES_PER_HESITATION_ROW * plan.getLeadingModel().getData().rows();
      }
    }
    if (mode == RunMode.ANALYSE) {
      names.addAll(List.of("counts.csv", "text-measures.csv", "classic-measures.csv"));
    }
    AtomicOutput.forDirectory(directory, protectedPaths)
        .requireWritable(names.toArray(String[]::new))
        .requireFreeSpace(byteCount);
  }
}

package org.keymix.study.fit;

import java.util.List;
import org.keymix.model.design.Model;
import org.keymix.posterior.writers.OutcomeData;
import org.keymix.posterior.writers.WriterSummariser;
import org.keymix.study.Option;
import org.keymix.study.data.TaskData;

/** The validated outcomes of a leading model, and whether its per-writer draws are saved. */
public record WriterPlan(List<OutcomeData> outcomes, boolean savesDraws) {
  static final WriterPlan EMPTY = new WriterPlan(List.of(), false);

  /** Appends to {@code notes} how missing and repeated outcomes were handled. */
  static WriterPlan createPlan(TaskData task, Model model, List<String> notes) {
    List<String> names = task.settings().get(Option.OUTCOME);
    boolean savesDraws = task.settings().get(Option.WRITER_DRAWS);
    if ((savesDraws || !names.isEmpty()) && WriterSummariser.findTraitQuantities(model).isEmpty()) {
      throw task.createError(
          "%s needs a model with participant effects on beta, delta or theta. Check the participant column, and keep (1 | participant) in the formulas."
              .formatted(names.isEmpty() ? Option.WRITER_DRAWS : Option.OUTCOME));
    }
    return new WriterPlan(
        names.stream()
            .map(name -> new OutcomeReader(task, model.getParticipants(), name).readOutcome(notes))
            .toList(),
        savesDraws);
  }
}

package org.keymix.posterior.predictive;

import org.keymix.math.SampleStatistics;
import org.keymix.model.ModelSpec;
import org.keymix.model.design.Model;
import org.keymix.model.family.Family;
import org.keymix.model.family.RowGroups;
import org.keymix.model.preset.PresetDefinition;
import org.keymix.posterior.mcmc.PosteriorFit;

/** The elpd that an untruncated model loses through its probability mass outside the limits. */
public final class RenormalisationGain {
  private static final int MAX_DRAW_COUNT = 100;

  private RenormalisationGain() {}

  /** Returns the posterior mean of minus the log mass within {@code limits}, summed over rows. */
  public static double computeGain(PosteriorFit fit, ModelSpec.Limits limits) {
    Model model = fit.getModel();
    Family truncated = PresetDefinition.createFamily(model.getSpec().withTruncation(limits));
    RowGroups groups = model.getGroups();
    ThinnedDraws draws = new ThinnedDraws(fit, MAX_DRAW_COUNT);
    double[] logDensities = new double[draws.getDrawCount()];
    double gain = 0;
    for (int group = 0; group < groups.getGroupCount(); group++) {
      double[][] eta = draws.computeGroupPredictors(group);
      // The two log densities differ by the log mass, at any response.
      double y = groups.getDistinctValues(group)[0];
      truncated.createPointwiseDensity(eta, 1).computeLogDensities(y, logDensities);
      double truncatedMean = SampleStatistics.computeMean(logDensities);
      model.getFamily().createPointwiseDensity(eta, 1).computeLogDensities(y, logDensities);
      gain +=
          groups.getRowCount(group) * (truncatedMean - SampleStatistics.computeMean(logDensities));
    }
    return gain;
  }
}

package org.keymix.study;

import java.util.List;
import org.keymix.posterior.Comparison;

/**
 * The comparison among the untruncated models, where the robust mixture alone is truncated.
 * Truncation in itself raises a model's elpd, so mixtures are judged against single distributions
 * here.
 *
 * @param rows sorted by decreasing elpd, with differences from the first
 * @param renormalisationGain the elpd that the first model would gain if its fitted density were
 *     renormalised to the trimming limits
 */
public record UntruncatedComparison(List<Comparison> rows, double renormalisationGain) {}

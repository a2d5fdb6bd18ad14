package org.keymix.model.preset;

import java.util.Map;
import java.util.Objects;
import org.keymix.model.ModelSpec;
import org.keymix.model.Preset;
import org.keymix.model.family.BaseFamily;
import org.keymix.model.family.DurationFamily;
import org.keymix.model.family.GroupedFamily;
import org.keymix.model.family.Link;
import org.keymix.model.family.TruncatedFamily;
import org.keymix.model.mixture.TiedSigmasFamily;
import org.keymix.run.InputException;

/**
 * Everything that distinguishes one {@link Preset}. {@link PresetCatalog} has the entries.
 *
 * @param displayName the name in reports
 * @param summary the phrase that follows {@code displayName} in a list of models
 * @param defaults the default formula and priors of each quantity of {@code family}, by name
 * @param randomSlopesText the methods sentence on the effects in which participants differ; empty
 *     if the default formulas assume that participants share the effects
 * @param relativeCost the run time per group of rows, relative to the log-normal model
 */
public record PresetDefinition(
    String displayName,
    String summary,
    BaseFamily family,
    Map<String, QuantityDefaults> defaults,
    String randomSlopesText,
    double relativeCost) {

  public static PresetDefinition of(Preset preset) {
    return PresetCatalog.getDefinition(preset);
  }

  /** Creates the family of {@code spec}, with its truncation and tied sigmas. */
  public static GroupedFamily createFamily(ModelSpec spec) {
    Preset preset = spec.preset();
    if (!preset.isMixture() && (spec.tiedSigmas() || !spec.fluentOnly().isEmpty())) {
      throw new InputException(
          "--tied-sigmas and --fluent-only require a mixture model, but the model is %s. Remove these options."
              .formatted(preset.label()));
    }
    GroupedFamily family = of(preset).family();
    ModelSpec.Limits limits = spec.truncation();
    if (limits != null) {
      if (!(family instanceof DurationFamily durationFamily)) {
        throw new InputException(
            "--truncated applies to intervals, not to counts. Remove this option.");
      }
      family = new TruncatedFamily(durationFamily, limits);
    }
    return spec.tiedSigmas() ? new TiedSigmasFamily(family) : family;
  }

  public QuantityDefaults getDefaults(String quantity) {
    return Objects.requireNonNull(defaults.get(quantity), quantity);
  }

  /** Returns whether the default formulas let participants differ in every effect. */
  public boolean hasRandomSlopes() {
    return !randomSlopesText.isEmpty();
  }

  /** Returns whether beta is in the response's units, so that predictions can be negative. */
  public boolean hasIdentityLink() {
    return family.getResponseLink() == Link.IDENTITY;
  }
}

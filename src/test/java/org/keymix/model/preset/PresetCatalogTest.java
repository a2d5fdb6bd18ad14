package org.keymix.model.preset;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.keymix.model.Preset;
import org.keymix.model.Prior;
import org.keymix.model.family.BaseFamily;
import org.keymix.model.family.DerivedQuantity;
import org.keymix.model.family.DurationFamily;
import org.keymix.model.family.Quantity;

class PresetCatalogTest {
  @ParameterizedTest
  @EnumSource
  void everyQuantityHasDefaultsThatMatchItsLink(Preset preset) {
    PresetDefinition definition = PresetDefinition.of(preset);
    assertThat(definition.defaults()).containsOnlyKeys(definition.family().getQuantityNames());
    for (Quantity quantity : definition.family().getQuantities()) {
      QuantityDefaults defaults = definition.getDefaults(quantity.name());
      assertThat(defaults.cellPrior().positive())
          .as(quantity.name())
          .isEqualTo(quantity.isPositive());
      assertThat(List.of(defaults.sdPrior(), defaults.stratumSdPrior())).allMatch(Prior::positive);
    }
  }

  @ParameterizedTest
  @EnumSource
  void quantityNameIdentifiesOneDefinition(Preset preset) {
    List<Quantity> quantities = PresetDefinition.of(preset).family().getQuantities();
    assertThat(quantities).startsWith(Quantity.BETA);
    for (Quantity quantity : quantities) {
      assertThat(PresetCatalog.findQuantity(quantity.name())).contains(quantity);
    }
  }

  @ParameterizedTest
  @EnumSource
  void derivedQuantitiesReferToQuantitiesOfTheFamily(Preset preset) {
    BaseFamily family = PresetDefinition.of(preset).family();
    assertThat(family.getDerivedQuantities()).isNotEmpty();
    for (DerivedQuantity derived : family.getDerivedQuantities()) {
      assertThat(derived.quantities()).isNotEmpty().isSubsetOf(family.getQuantityNames());
      String parameter = derived.display().parameter();
      assertThat(PresetCatalog.hasContrasts(parameter))
          .as(derived.name())
          .isEqualTo(!parameter.isEmpty());
    }
  }

  @ParameterizedTest
  @EnumSource
  void presetKindMatchesItsFamily(Preset preset) {
    BaseFamily family = PresetDefinition.of(preset).family();
    assertThat(family instanceof DurationFamily).isEqualTo(!preset.isCount());
    assertThat(family.describeMixture(false).isPresent()).isEqualTo(preset.isMixture());
  }

  @Test
  void analyseComparesThePublishedModelsAndTheMaximalMixture() {
    assertThat(PresetCatalog.COMPARED_PRESETS)
        .containsAll(Preset.published())
        .contains(Preset.MIXTURE_MAXIMAL)
        .doesNotHaveDuplicates()
        .noneMatch(Preset::isCount);
  }
}

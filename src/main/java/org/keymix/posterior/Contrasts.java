package org.keymix.posterior;

import java.util.ArrayList;
import java.util.List;
import org.keymix.table.ColumnNames;
import org.keymix.util.ListTransforms;

/**
 * The contrasts of one model.
 *
 * @param notes messages that name the contrasts omitted because a cell is missing
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone rejects the standard @hidden tag.
public record Contrasts(List<Contrast> rows, List<String> notes) {
  /**
   * Returns these contrasts for a response that is not a duration, such as a text measure.
   *
   * @hidden
   */
  public Contrasts withoutMilliseconds() {
    return new Contrasts(rows.stream().map(Contrast::withoutMilliseconds).toList(), notes);
  }

  /**
   * Returns each parameter's slopes by location or component, averaged over the other factors; or
   * its overall slope if it has none by location.
   */
  public List<Contrast> selectSlopesByLocation() {
    List<Contrast> slopes = rows.stream().filter(row -> row.kind() == Contrast.Kind.SLOPE).toList();
    List<Contrast> selected = new ArrayList<>();
    for (List<Contrast> parameterSlopes :
        ListTransforms.groupBy(slopes, Contrast::parameter).values()) {
      List<Contrast> byLocation =
          parameterSlopes.stream()
              .filter(slope ->
                  slope.withinFactors().size() == 1
                      && ColumnNames.isLocationFactor(slope.withinFactors().getFirst()))
              .toList();
      selected.addAll(byLocation.isEmpty() ? List.of(parameterSlopes.getFirst()) : byLocation);
    }
    return selected;
  }
}

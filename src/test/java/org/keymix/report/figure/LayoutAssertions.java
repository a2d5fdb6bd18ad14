package org.keymix.report.figure;

import static org.assertj.core.api.Assertions.assertThat;

import java.awt.geom.Rectangle2D;
import java.util.ArrayList;
import java.util.List;

/** Layout assertions that apply to every figure. */
public final class LayoutAssertions {
  private LayoutAssertions() {}

  /**
   * Asserts that no labels overlap and that all labels and shapes are within the drawing's bounds.
   */
  public static void assertNoOverlapOrClipping(Drawing drawing, String name) {
    Rectangle2D page = new Rectangle2D.Double(0, 0, drawing.width(), drawing.height());
    List<Drawing.DrawingLabel> labels = drawing.labels();
    List<Rectangle2D> boxes = labels.stream().map(LayoutAssertions::computeBounds).toList();
    List<String> errors = new ArrayList<>();
    for (int i = 0; i < boxes.size(); i++) {
      if (!page.contains(boxes.get(i))) {
        errors.add("clipped label: " + labels.get(i).text());
      }
      for (int j = 0; j < i; j++) {
        if (boxes.get(i).intersects(boxes.get(j))) {
          errors.add(labels.get(i).text() + " overlaps " + labels.get(j).text());
        }
      }
    }
    for (Drawing.StyledShape styledShape : drawing.shapes()) {
      Rectangle2D box = styledShape.shape().getBounds2D();
      if (!page.contains(box.getMinX(), box.getMinY())
          || !page.contains(box.getMaxX(), box.getMaxY())) {
        errors.add("shape outside the drawing bounds at " + box);
      }
    }
    assertThat(errors).as(name).isEmpty();
  }

  private static Rectangle2D computeBounds(Drawing.DrawingLabel label) {
    double widthInEms = label.textStyle().measureWidth(label.text()) / label.textStyle().size();
    Rectangle2D line = new Rectangle2D.Double(0, -0.8, widthInEms, 1);
    return label.computeTransform().createTransformedShape(line).getBounds2D();
  }
}

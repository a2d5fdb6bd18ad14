package org.keymix.web;

import org.jspecify.annotations.Nullable;
import org.keymix.study.workflow.InputLayout;
import org.keymix.study.workflow.InputPreview;
import org.keymix.web.SessionState.JobError;

/**
 * The outcome of the last reading of the inputs. It stays on the page while they are read again, so
 * that the controls with which the user corrects them do not disappear.
 *
 * @param preview null if the reading failed
 * @param lastValidPreview the preview of the last reading that succeeded
 */
record PreviewState(
    Freshness freshness,
    InputLayout layout,
    @Nullable InputPreview preview,
    @Nullable JobError error,
    @Nullable InputPreview lastValidPreview) {
  static final PreviewState EMPTY =
      new PreviewState(Freshness.OUTDATED, InputLayout.EMPTY, null, null, null);

  enum Freshness {
    CURRENT,
    /** Only the grid has been edited, so it is current and accepts further edits. */
    GRID_EDITED,
    OUTDATED
  }

  PreviewState withFreshness(Freshness newFreshness, InputLayout newLayout) {
    return new PreviewState(newFreshness, newLayout, preview, error, lastValidPreview);
  }
}

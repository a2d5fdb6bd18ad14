package org.keymix.study;

import java.util.List;

/**
 * The session pages that were written. File names are relative to the output directory.
 *
 * @param entryFile the index, or the only page
 * @param pages one per session, in natural order of the session names
 * @param notes user-facing notes on the inputs, including every file or session without a page
 */
public record Inspection(String entryFile, List<Page> pages, List<String> notes) {
  /**
   * The page of one session.
   *
   * @param converged false if the page has numbers from a model that did not converge
   * @param warnings the warnings at the top of the page, which contain no typed text
   */
  public record Page(String session, String file, boolean converged, List<String> warnings) {}

  public boolean converged() {
    return pages.stream().allMatch(Page::converged);
  }
}

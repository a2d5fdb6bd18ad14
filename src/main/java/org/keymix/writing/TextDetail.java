package org.keymix.writing;

/** How much of the typed text the transition table contains. */
public enum TextDetail {
  /** The bigram and the word, which models may use. */
  WORDS,
  /** Also the text before each transition, for an audit. */
  CONTEXT,
  /** As {@link #CONTEXT}, for a caller that uses the replays and outputs no word column. */
  PROCESS,
  /** The same columns, with x for every letter and 0 for every digit, and with no names. */
  MASKED
}

package org.keymix.run;

/** The version of keymix, which a test keeps equal to the one in pom.xml. */
public final class Version {
  public static final String KEYMIX = "0.2.0";

  private Version() {}
}

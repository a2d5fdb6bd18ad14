package org.keymix.sampler;

/** The Gauss-Lobatto quadrature rule on [0, 1]. Its first and last nodes are 0 and 1. */
record LobattoRule(double[] nodes, double[] weights) {
  private static final int NEWTON_STEPS = 30;

  /** Returns the rule with n + 1 nodes, which is exact for polynomials of degree 2 n - 1. */
  static LobattoRule of(int n) {
    LobattoRule rule = new LobattoRule(new double[n + 1], new double[n + 1]);
    for (int i = 0; i <= n; i++) {
      // On [-1, 1] the nodes are the roots of x P(n) - P(n - 1), with P the Legendre polynomials.
      double x = -StrictMath.cos(Math.PI * i / n);
      double legendre = 1;
      for (int step = 0; step < NEWTON_STEPS; step++) {
        double previous = 1;
        legendre = x;
        for (int k = 2; k <= n; k++) {
          double next = ((2 * k - 1) * x * legendre - (k - 1) * previous) / k;
          previous = legendre;
          legendre = next;
        }
        x -= (x * legendre - previous) / ((n + 1) * legendre);
      }
      rule.nodes[i] = (x + 1) / 2;
      rule.weights[i] = 1 / (n * (n + 1) * legendre * legendre);
    }
    return rule;
  }
}

package org.keymix.math;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class PolynomialInterpolationTest {
  private static final int POINT_COUNT = 200;

  @Property(tries = 50, seed = "1")
  void weightsReproduceSumOfPolynomial(
      @ForAll long seed,
      @ForAll @IntRange(max = 4) int xPower,
      @ForAll @IntRange(max = 4) int yPower) {
    Random random = new Random(seed);
    double[] x = random.doubles(POINT_COUNT).toArray();
    double[] y = random.doubles(POINT_COUNT).map(u -> Math.floor(-3 * Math.log(u))).toArray();
    PolynomialInterpolation interpolation =
        PolynomialInterpolation.of(new double[][] {x, y}, xPower + yPower, POINT_COUNT);
    double[] weights =
        interpolation.computeWeights(
            interpolation.basis().stream()
                .mapToDouble(polynomial -> Arrays.stream(polynomial.values()).sum())
                .toArray());
    IntToDoubleFunction monomial = i -> Math.pow(x[i], xPower) * Math.pow(y[i], yPower);
    double expected = IntStream.range(0, POINT_COUNT).mapToDouble(monomial).sum();
    double[] nodeValues =
        interpolation.basis().stream()
            .mapToDouble(polynomial -> monomial.applyAsDouble(polynomial.node()))
            .toArray();
    assertThat(Vectors.computeDotProduct(weights, nodeValues))
        .isCloseTo(expected, within(1e-8 * expected));
  }

  @Test
  void nodeCountIsTheRankOfThePolynomials() {
    double[] x = new Random(1).doubles(POINT_COUNT).toArray();
    double[] y = new Random(2).doubles(POINT_COUNT).toArray();
    assertThat(countCubicNodes(x, y)).isEqualTo(10);
    assertThat(countCubicNodes(x, Arrays.stream(y).map(Math::rint).toArray())).isEqualTo(7);
    assertThat(countCubicNodes(x, Arrays.stream(x).map(u -> 3 - 2 * u).toArray())).isEqualTo(4);
    assertThat(countCubicNodes(x, Arrays.stream(x).map(_ -> 0.1).toArray())).isEqualTo(4);
  }

  private static int countCubicNodes(double[]... coordinates) {
    return PolynomialInterpolation.of(coordinates, 3, POINT_COUNT).basis().size();
  }
}

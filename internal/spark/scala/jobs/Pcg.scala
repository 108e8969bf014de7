package repro.jobs

import java.lang.Long.{compareUnsigned, remainderUnsigned}

/** The 128-bit PCG generator with DXSM output. It draws what the engine's jobs draw, so both backends give one answer. */
final class Pcg(private[this] var high: Long, private[this] var low: Long) {
  private def upperHalf(a: Long, b: Long) = Math.multiplyHigh(a, b) + ((a >> 63) & b) + ((b >> 63) & a)

  private def next(): Long = {
    val product = low * 4865540595714422341L
    high = upperHalf(low, 4865540595714422341L) + high * 4865540595714422341L + low * 2549297995355413924L + 6364136223846793005L
    low = product + 1442695040888963407L
    if (compareUnsigned(low, product) < 0) high += 1
    val mixed = (high ^ (high >>> 32)) * 0xda942042e4dd58b5L
    (mixed ^ (mixed >>> 48)) * (low | 1)
  }

  /** Uniform in [0, 1). */
  def double(): Double = (next() & ((1L << 53) - 1)).toDouble / (1L << 53)

  /** Uniform in [0, n). */
  def below(n: Long): Long = {
    var draw = next()
    if ((n & (n - 1)) == 0) return draw & (n - 1)
    while (compareUnsigned(draw * n, remainderUnsigned(-n, n)) < 0) draw = next()
    upperHalf(draw, n)
  }
}

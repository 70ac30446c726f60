package dev.kindling.testing;

import dev.kindling.kernels.Engine;
import dev.kindling.kernels.Tier;
import dev.kindling.kernels.TierChooser;

/** Overrules the shared engine's choice of tiers until it is closed. */
public final class Tiers implements AutoCloseable {
  private static final Tier[] ALL = Tier.values();

  private Tiers(TierChooser chooser) {
    Engine.shared().setTierChooser(chooser);
  }

  /** Hands over to another tier after every block, warm or not. */
  public static Tiers rotating() {
    return new Tiers((_, block) -> ALL[(int) (block % ALL.length)]);
  }

  /** As {@link #rotating} if asked to, and otherwise changes nothing. */
  public static Tiers rotatingIf(boolean rotates) {
    return rotates ? rotating() : new Tiers(TierChooser.USUAL);
  }

  @Override
  public void close() {
    Engine.shared().setTierChooser(TierChooser.USUAL);
  }
}

package dev.kindling.kernels;

/** Has the last word on the tier of each block. It is called from the threads of all tasks. */
@FunctionalInterface
public interface TierChooser {
  /** Takes the tier that is proposed. */
  TierChooser USUAL = (proposed, _) -> proposed;

  /**
   * The tier for a block. A kernel tier need not be warm.
   *
   * @param proposed the pinned tier, or else the best warm one
   * @param block how many blocks the same evaluator has had before this one
   */
  Tier choose(Tier proposed, long block);
}

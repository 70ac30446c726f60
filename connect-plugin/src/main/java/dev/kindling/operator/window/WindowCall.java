package dev.kindling.operator.window;

import dev.kindling.kernels.vector.Vector;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** One window function with its arguments, which are columns. */
sealed interface WindowCall extends Serializable
    permits RankCall,
        BitwiseCall,
        MomentsCall,
        CountCall,
        ExactSumCall,
        FloatingSumCall,
        MinMaxCall,
        NthValueCall,
        LeadCall {
  /**
   * The value for every row; or null if a sum might overflow or a divisor is zero. What follows
   * from that is left to Spark's code.
   */
  @Nullable Vector evaluate(WindowRows rows);
}

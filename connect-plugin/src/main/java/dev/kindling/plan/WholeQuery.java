package dev.kindling.plan;

import org.jspecify.annotations.Nullable;

/** The root of a query that is planned as one job. It is nobody's operator. */
public interface WholeQuery {
  /** Why the query runs by its ordinary plan after all, or null if it does not. */
  @Nullable String whyInStages();
}

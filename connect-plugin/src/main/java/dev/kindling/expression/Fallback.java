package dev.kindling.expression;

import java.io.Serializable;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.jspecify.annotations.Nullable;

/**
 * Something that Spark's code runs, and why.
 *
 * @param subject the expression, or null for a whole operator
 * @param reason in the user's words, and with no constant or column of the query where possible
 * @param required whether the mode "require" refuses a query for it
 */
public record Fallback(@Nullable Expression subject, String reason, boolean required)
    implements Serializable {}

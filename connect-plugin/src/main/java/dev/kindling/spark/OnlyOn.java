package dev.kindling.spark;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks code that links only with one line of Spark, and runs on no other. The JVM resolves a call
 * when it first makes it, so the class loads on all of them, and {@link Linkage} passes over it.
 */
@Retention(RetentionPolicy.CLASS)
@Target({ElementType.METHOD, ElementType.CONSTRUCTOR})
@interface OnlyOn {
  SparkRelease value();
}

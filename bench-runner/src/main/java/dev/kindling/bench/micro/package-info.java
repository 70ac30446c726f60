/**
 * What JMH times in its forks. Each benchmark fails its fork if its answer or its path is wrong.
 */
@NullMarked
package dev.kindling.bench.micro;

import org.jspecify.annotations.NullMarked;

/**
 * What plain Java computes beside a kernel: tests and lengths of strings, decimals of 128 bits and
 * probes of Bloom filters, which it reads as columns, and the strings that it chooses by number. On
 * a dictionary, each distinct value is looked at once.
 */
@NullMarked
package dev.kindling.expression.derived;

import org.jspecify.annotations.NullMarked;

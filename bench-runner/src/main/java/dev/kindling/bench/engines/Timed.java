package dev.kindling.bench.engines;

/** An answer, and the milliseconds that the client waited for it. */
public record Timed(Answer answer, double millis) {}

package dev.kindling.kernels.shape;

import java.io.Serializable;
import java.util.List;

/**
 * A shape with what one query gives it.
 *
 * @param slots each slot's value, as in {@link Term.Literal}
 * @param sources for each of the shape's columns, its {@link Term.Column#source}
 */
public record BoundShape(Shape shape, List<Long> slots, List<Integer> sources)
    implements Serializable {}

/** Charts as data, and their SVG form. The browser draws the same data with Chart.js. */
@NullMarked
package dev.kindling.site.figures;

import org.jspecify.annotations.NullMarked;

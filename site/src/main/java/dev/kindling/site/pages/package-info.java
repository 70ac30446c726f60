/** The site's files: a view record for each template, and the map from paths to contents. */
@NullMarked
package dev.kindling.site.pages;

import org.jspecify.annotations.NullMarked;

/**
 * The site's command line and its server. Both hand out the same files, made by the pages package.
 */
@NullMarked
package dev.kindling.site;

import org.jspecify.annotations.NullMarked;

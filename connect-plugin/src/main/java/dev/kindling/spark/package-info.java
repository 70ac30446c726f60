/** What every part of the plugin needs: the settings, and help with Scala and Catalyst. */
@NullMarked
package dev.kindling.spark;

import org.jspecify.annotations.NullMarked;

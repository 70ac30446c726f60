/** What every part of the plugin needs: the settings and Scala interop. */
@NullMarked
package dev.kindling.support;

import org.jspecify.annotations.NullMarked;

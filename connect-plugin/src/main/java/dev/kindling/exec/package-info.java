/** What every operator stands on: the plan node that holds it, and the tasks that run it. */
@NullMarked
package dev.kindling.exec;

import org.jspecify.annotations.NullMarked;

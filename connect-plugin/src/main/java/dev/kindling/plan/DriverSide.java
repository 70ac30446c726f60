package dev.kindling.plan;

import dev.kindling.exec.KindlingPlan;

/** A node of Kindling's that is placed before the planner runs, and reads its child's rows. */
public interface DriverSide extends KindlingPlan {}

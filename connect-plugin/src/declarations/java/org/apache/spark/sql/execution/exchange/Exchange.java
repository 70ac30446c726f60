package org.apache.spark.sql.execution.exchange;

import org.apache.spark.sql.execution.SparkPlan;

/**
 * What javac reads in place of Spark's class of this name; no class file is made of it. The real
 * one has final methods that lost their generic types, for which javac rejects any subclass that
 * the JVM would accept. {@code BaseExchange} is such a subclass.
 */
public abstract class Exchange extends SparkPlan {}

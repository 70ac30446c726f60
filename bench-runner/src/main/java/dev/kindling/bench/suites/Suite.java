package dev.kindling.bench.suites;

import java.util.List;

/** A group of cases that answers one question, and gets one results file. */
public interface Suite {
  static List<Suite> all() {
    return List.of(
        new Codegen(),
        new ExecutionModels(),
        new ColdStart(),
        new YoungServer(),
        new Literals(),
        new Throughput(),
        new Tpch(),
        new Tpcds(),
        new Grouping(),
        new Shop(),
        new Dashboards(),
        new Memory());
  }

  String name();

  String question();

  /** How it measures, in a paragraph, for the results file. */
  String method();

  /** Offers each of its cases to {@link Bench#measure}. */
  void run(Bench bench) throws InterruptedException;
}

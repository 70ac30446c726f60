package dev.kindling.bench.race;

import dev.kindling.bench.engines.PySpark;
import dev.kindling.bench.engines.Query;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/**
 * Clients that have run at once, each sending its next query when it had the last one's rows.
 *
 * @param millis each query's time, with its {@code spark.sql()} call
 * @param totalMillis from the first query's start to the last one's end
 */
public record Crowd(List<Double> millis, double totalMillis) {
  /** Each client runs its own list. The answers are checked afterwards. */
  public static Crowd run(List<PySpark> clients, List<List<Query>> queries, Referee referee)
      throws InterruptedException, ExecutionException {
    List<Callable<List<PySpark.Call>>> work = new ArrayList<>();
    for (int at = 0; at < clients.size(); at++) {
      PySpark client = clients.get(at);
      List<Query> own = queries.get(at);
      work.add(() -> own.stream().map(client::call).toList());
    }
    long start = System.nanoTime();
    List<Future<List<PySpark.Call>>> done;
    try (var threads = Executors.newFixedThreadPool(clients.size())) {
      done = threads.invokeAll(work);
    }
    double total = (System.nanoTime() - start) / 1e6;
    List<Double> millis = new ArrayList<>();
    for (int at = 0; at < clients.size(); at++) {
      List<PySpark.Call> calls = done.get(at).get();
      for (int run = 0; run < calls.size(); run++) {
        PySpark.Call call = calls.get(run);
        referee.check(clients.get(at).name(), queries.get(at).get(run), call.action().answer());
        millis.add(call.sqlMillis() + call.action().millis());
      }
    }
    return new Crowd(millis, total);
  }

  /** The inverse of the rate. */
  public double millisAQuery() {
    return totalMillis / millis.size();
  }

  /** By the nearest rank. */
  public double percentile(int percent) {
    return millis.stream().sorted().toList().get(Math.ceilDiv(percent * millis.size(), 100) - 1);
  }
}

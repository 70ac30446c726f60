package dev.kindling.ui;

import dev.kindling.status.Cluster;
import dev.kindling.status.QueryLog;
import org.apache.spark.ui.SparkUI;
import org.apache.spark.ui.SparkUITab;

/** The tab at {@code /kindling}. Spark's own filters and access lists guard it. */
public final class KindlingTab extends SparkUITab {
  private KindlingTab(SparkUI ui) {
    super(ui, "kindling");
  }

  public static void attach(QueryLog log, SparkUI ui, Cluster cluster) {
    QueryHistory history = new QueryHistory();
    log.observe(history::add);
    KindlingTab tab = new KindlingTab(ui);
    tab.attachPage(new KindlingPage(tab, cluster, history));
    ui.attachTab(tab);
  }

  /** After Spark's own tabs. */
  @Override
  public int displayOrder() {
    return Integer.MAX_VALUE;
  }
}

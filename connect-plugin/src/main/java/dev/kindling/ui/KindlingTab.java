package dev.kindling.ui;

import dev.kindling.status.Cluster;
import org.apache.spark.SparkContext;
import org.apache.spark.ui.SparkUI;
import org.apache.spark.ui.SparkUITab;

/** The tab at {@code /kindling}. Spark's own filters and access lists guard it. */
public final class KindlingTab extends SparkUITab {
  private KindlingTab(SparkUI ui) {
    super(ui, "kindling");
  }

  public static void attach(SparkContext spark, SparkUI ui, Cluster cluster) {
    Declines declines = new Declines();
    // In a queue of its own, so that a huge plan holds up none of Spark's listeners.
    spark.listenerBus().addToQueue(declines, "kindling");
    KindlingTab tab = new KindlingTab(ui);
    tab.attachPage(new KindlingPage(tab, cluster, declines));
    ui.attachTab(tab);
  }

  /** After Spark's own tabs. */
  @Override
  public int displayOrder() {
    return Integer.MAX_VALUE;
  }
}

package dev.kindling.ui;

import dev.kindling.spark.Scala;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import scala.xml.Elem;
import scala.xml.MetaData;
import scala.xml.Node;
import scala.xml.Null$;
import scala.xml.Text;
import scala.xml.TopScope$;
import scala.xml.UnprefixedAttribute;

/** Builds the nodes of Spark's pages. A string is always text: nothing here parses markup. */
final class Html {
  private Html() {}

  static Node element(String tag, String text) {
    return element(tag, Null$.MODULE$, List.of(text(text)));
  }

  static Node link(String url, String text) {
    return element("a", attribute("href", url, Null$.MODULE$), List.of(text(text)));
  }

  static Node cell(Node content) {
    return element("td", Null$.MODULE$, List.of(content));
  }

  static Node cell(String text) {
    return cell(text(text));
  }

  static Node cell(long number) {
    return cell(number, text(String.format(Locale.ROOT, "%,d", number)));
  }

  /** Spark's script sorts the column by the key, as a number. */
  static Node cell(long key, Node content) {
    MetaData sorting = attribute("sorttable_customkey", Long.toString(key), Null$.MODULE$);
    return element("td", sorting, List.of(content));
  }

  /** In a column of numbers. It sorts before them all. */
  static Node emptyCell() {
    return cell(-1, text(""));
  }

  static Node lines(List<String> lines) {
    return element("div", Null$.MODULE$, lines.stream().map(line -> element("div", line)).toList());
  }

  static Node table(String id, List<String> headings, Stream<List<Node>> rows) {
    Node head = row(headings.stream().map(heading -> element("th", heading)).toList());
    String classes = "table table-bordered table-sm table-striped sortable";
    return element(
        "table",
        attribute("id", id, attribute("class", classes, Null$.MODULE$)),
        List.of(
            element("thead", Null$.MODULE$, List.of(head)),
            element("tbody", Null$.MODULE$, rows.map(Html::row).toList())));
  }

  static String cut(String text, int length) {
    return text.length() <= length ? text : text.substring(0, length) + "...";
  }

  static Node text(String text) {
    return new Text(text);
  }

  private static Node row(List<Node> cells) {
    return element("tr", Null$.MODULE$, cells);
  }

  private static MetaData attribute(String name, String value, MetaData others) {
    return new UnprefixedAttribute(name, value, others);
  }

  private static Node element(String tag, MetaData attributes, List<Node> children) {
    return new Elem(null, tag, attributes, TopScope$.MODULE$, false, Scala.seq(children));
  }
}

package dev.kindling.site.figures;

import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.font.FontRenderContext;
import java.awt.font.LineBreakMeasurer;
import java.awt.font.TextAttribute;
import java.io.StringWriter;
import java.text.AttributedString;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.transform.TransformerException;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.stream.StreamResult;
import org.apache.batik.svggen.SVGGeneratorContext;
import org.apache.batik.svggen.SVGGraphics2D;
import org.w3c.dom.Document;
import org.w3c.dom.Element;

/** A Java 2D surface that becomes an SVG document with real text, a title and a dark form. */
final class SvgCanvas {
  private static final String SVG = "http://www.w3.org/2000/svg";
  private static final FontRenderContext METRICS = new FontRenderContext(null, true, true);

  private final Document document;
  private final SVGGraphics2D graphics;

  SvgCanvas() {
    try {
      document = DocumentBuilderFactory.newDefaultInstance().newDocumentBuilder().newDocument();
    } catch (ParserConfigurationException e) {
      throw new IllegalStateException(e);
    }
    var context = SVGGeneratorContext.createDefault(document);
    context.setComment(null);
    context.setPrecision(1);
    graphics = new SVGGraphics2D(context, false);
  }

  /**
   * The font to measure with. Readers see Arial or its like, whose metrics Liberation Sans has too;
   * the JDK's fallback is wider, which only leaves gaps.
   */
  static Font font(int size) {
    var arial = new Font("Arial", Font.PLAIN, size);
    return arial.getFamily().equals("Arial")
        ? arial
        : new Font("Liberation Sans", Font.PLAIN, size);
  }

  Graphics2D graphics() {
    return graphics;
  }

  void text(String text, double x, double baseline, Font font, Palette colour) {
    graphics.setFont(font);
    graphics.setColor(colour.color());
    graphics.drawString(printable(text), (float) x, (float) baseline);
  }

  static double width(String text, Font font) {
    return font.getStringBounds(printable(text), METRICS).getWidth();
  }

  /** Breaks text into lines of at most that width, inside a word only where it must. */
  static List<String> wrap(String text, Font font, double width) {
    String clean = printable(text);
    var styled = new AttributedString(clean, Map.of(TextAttribute.FONT, font));
    var measurer = new LineBreakMeasurer(styled.getIterator(), METRICS);
    var lines = new ArrayList<String>();
    while (measurer.getPosition() < clean.length()) {
      int end = measurer.nextOffset((float) width);
      lines.add(clean.substring(measurer.getPosition(), end).strip());
      measurer.setPosition(end);
    }
    return lines;
  }

  String finish(int width, int height, String title, String description) {
    Element root = graphics.getRoot();
    root.setAttribute("width", Integer.toString(width));
    root.setAttribute("height", Integer.toString(height));
    root.setAttribute("viewBox", "0 0 " + width + " " + height);
    root.setAttribute("role", "img");
    prepend(root, "style", "text{font-family:Arial,Helvetica,sans-serif}" + Palette.darkStyle());
    prepend(root, "desc", description);
    prepend(root, "title", title);
    var out = new StringWriter();
    try {
      TransformerFactory.newDefaultInstance()
          .newTransformer()
          .transform(new DOMSource(root), new StreamResult(out));
    } catch (TransformerException e) {
      throw new IllegalStateException(e);
    }
    return out + "\n";
  }

  private void prepend(Element root, String tag, String text) {
    Element element = document.createElementNS(SVG, tag);
    element.setTextContent(printable(text));
    root.insertBefore(element, root.getFirstChild());
  }

  /** JSON can hold characters that XML cannot, even escaped. */
  private static String printable(String text) {
    return text.replaceAll("[\\p{Cc}\\p{Cs}\\x{FFFE}\\x{FFFF}]", " ");
  }
}

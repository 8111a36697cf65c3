package io.tealrun.internal.formats;

import com.fasterxml.aalto.stax.InputFactoryImpl;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.apache.commons.io.input.ProxyInputStream;

/** One XML file of a workbook, as a stream of elements. It refuses any that declares entities. */
final class XlsxPart implements Closeable {
  /** Far more than Excel's 32,767 characters take, and little enough to hold in memory. */
  private static final int MAX_ELEMENT_BYTES = 16 << 20;

  /**
   * A cell's own text.
   *
   * @param cluttered whether its element has layout or a phonetic guide too
   */
  record InlineString(String text, boolean cluttered) {}

  private static final XMLInputFactory FACTORY = factory();

  private final InputStream content;
  private final XMLStreamReader xml;
  private long elementBytes;
  private boolean inCell;

  XlsxPart(InputStream content) throws XMLStreamException {
    this.content = content;
    this.xml =
        FACTORY.createXMLStreamReader(
            new ProxyInputStream(content) {
              @Override
              protected void afterRead(int bytes) throws IOException {
                elementBytes += bytes;
                if (elementBytes > MAX_ELEMENT_BYTES) {
                  throw new IOException("a cell takes more than 16 MiB, the limit");
                }
              }
            });
  }

  private static XMLInputFactory factory() {
    XMLInputFactory factory = new InputFactoryImpl();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    return factory;
  }

  /** Moves to the start of the next element; false if there is none. */
  boolean next() throws XMLStreamException {
    while (xml.hasNext()) {
      if (advance() == XMLStreamConstants.START_ELEMENT) {
        return true;
      }
    }
    return false;
  }

  /** Moves to the start of the next element inside this one; false at its end. */
  boolean nextIn(String parent) throws XMLStreamException {
    while (true) {
      int event = advance();
      if (event == XMLStreamConstants.START_ELEMENT) {
        return true;
      } else if (event == XMLStreamConstants.END_ELEMENT && name().equals(parent)) {
        return false;
      }
    }
  }

  private int advance() throws XMLStreamException {
    int event = xml.next();
    if (event == XMLStreamConstants.DTD) {
      throw new XMLStreamException(
          new IOException("it declares XML entities, which are never read"));
    } else if (event == XMLStreamConstants.START_ELEMENT
        || event == XMLStreamConstants.END_ELEMENT) {
      elementBytes = inCell ? elementBytes : 0;
      if (name().equals("c") || name().equals("si")) {
        inCell = event == XMLStreamConstants.START_ELEMENT;
      }
    }
    return event;
  }

  String name() {
    return xml.getLocalName();
  }

  /** The empty string if the element lacks it. */
  String attribute(String name) {
    for (int i = 0; i < xml.getAttributeCount(); i++) {
      if (xml.getAttributeLocalName(i).equals(name)) {
        return xml.getAttributeValue(i);
      }
    }
    return "";
  }

  boolean flag(String attribute) {
    return attribute(attribute).matches("1|true");
  }

  /** The text of an element that has no others in it. */
  String text() throws XMLStreamException {
    return xml.getElementText();
  }

  InlineString inlineString() throws XMLStreamException {
    var text = new StringBuilder();
    boolean cluttered = false;
    boolean phonetic = false;
    while (true) {
      advance();
      if (xml.isCharacters()) {
        cluttered = true;
      } else if (xml.hasName() && name().equals("rPh")) {
        phonetic = xml.isStartElement();
        cluttered = true;
      } else if (xml.isStartElement() && name().equals("t")) {
        String run = text();
        text.append(phonetic ? "" : run);
      } else if (xml.isEndElement() && name().equals("is")) {
        return new InlineString(text.toString(), cluttered);
      }
    }
  }

  @Override
  public void close() throws IOException {
    content.close();
  }
}

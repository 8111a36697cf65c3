package io.tealrun.internal.formats;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import javax.xml.stream.XMLStreamException;
import org.apache.commons.compress.archivers.zip.ZipArchiveEntry;
import org.jspecify.annotations.Nullable;

/**
 * A look through a workbook's parts before the library opens it. The library sets no limits and
 * checks no checksums, and it does not tell all that a sheet's cells depend on.
 */
final class XlsxPackage {
  private static final Pattern XML =
      Pattern.compile("(?is)(?!customXml/|docProps/).*\\.(xml|rels)");

  /** For what is held in memory: shared strings, styles and the list of sheets. */
  private static final long MAX_HELD_BYTES = 512L << 20;

  /** About what Java needs for a string, besides its characters. */
  private static final int STRING_BYTES = 48;

  private final InputFile file;
  private final ZipArchive archive;
  private final Map<String, ZipArchiveEntry> parts = new HashMap<>();
  private final Map<String, String> worksheetsById = new HashMap<>();
  private final Map<String, String> formatsById = new HashMap<>();
  private final BitSet filledStrings = new BitSet();
  private int sharedStrings;
  private long heldBytes;
  private boolean hasStyles;
  private boolean awaitsCalculation;

  private XlsxPackage(InputFile file, ZipArchive archive) {
    this.file = file;
    this.archive = archive;
  }

  static XlsxPackage read(InputFile file, ZipArchive archive)
      throws IOException, XMLStreamException {
    var workbook = new XlsxPackage(file, archive);
    for (ZipArchiveEntry member : archive.members()) {
      if (workbook.parts.put(member.getName().toLowerCase(Locale.ROOT), member) != null) {
        throw new IOException("it has two parts called " + member.getName());
      }
      try (InputStream content = archive.open(member)) {
        if (XML.matcher(member.getName()).matches()) {
          workbook.readPart(member.getName(), new XlsxPart(content));
        }
        content.transferTo(OutputStream.nullOutputStream());
      }
    }
    if (!workbook.parts.containsKey("[content_types].xml")
        || workbook.parts.containsKey("xl/workbook.bin")) {
      throw file.error("It is not an .xlsx workbook. Save it as one in Excel.");
    }
    return workbook;
  }

  private void readPart(String name, XlsxPart part) throws XMLStreamException {
    String root = part.next() ? part.name() : "";
    if (!root.matches("workbook|styleSheet|sst|Relationships")) {
      return;
    }
    hasStyles |= root.equals("styleSheet");
    while (part.next()) {
      hold(root.equals("sst") ? 0 : STRING_BYTES);
      switch (part.name()) {
        case "si" -> {
          sharedStrings++;
          hold(STRING_BYTES);
        }
        case "t" -> {
          String text = part.text();
          hold(text.length());
          if (sharedStrings > 0 && !text.isBlank()) {
            filledStrings.set(sharedStrings - 1);
          }
        }
        case "numFmts" -> readFormats(part);
        case "calcPr" -> awaitsCalculation = part.flag("fullCalcOnLoad");
        case "Relationship" -> readRelationship(name, part);
        default -> {}
      }
    }
  }

  /** The library would let the formats of conditional styles take the place of these. */
  private void readFormats(XlsxPart part) throws XMLStreamException {
    while (part.nextIn("numFmts")) {
      hold(STRING_BYTES + part.attribute("formatCode").length());
      formatsById.put(part.attribute("numFmtId"), part.attribute("formatCode"));
    }
  }

  private void readRelationship(String name, XlsxPart part) {
    String type = part.attribute("Type");
    String target = part.attribute("Target");
    if (type.startsWith("http://purl.oclc.org/ooxml/")) {
      throw file.error("It is a Strict Open XML workbook. Save it as an ordinary Excel workbook.");
    } else if (type.endsWith("/worksheet")) {
      String folder = name.replaceFirst("_rels/[^/]*$", "");
      worksheetsById.put(
          part.attribute("Id"), target.startsWith("/") ? target.substring(1) : folder + target);
    }
  }

  /** Counts bytes that stay in memory while the sheet is read. */
  void hold(long bytes) {
    heldBytes += bytes;
    if (heldBytes > MAX_HELD_BYTES) {
      throw file.error(
          "Its texts and styles take more than 512 MiB of memory, the limit. Save the sheet as CSV.");
    }
  }

  /** False for a chart. */
  boolean isWorksheet(String id) {
    return worksheetsById.containsKey(id);
  }

  XlsxPart openSheet(String id) throws IOException, XMLStreamException {
    ZipArchiveEntry part = parts.get(worksheetsById.getOrDefault(id, "").toLowerCase(Locale.ROOT));
    if (part == null) {
      throw new IOException("the sheet's part is missing");
    }
    return new XlsxPart(archive.reopen(part));
  }

  /** Null for a format that is built into Excel. */
  @Nullable String formatCode(int id) {
    return formatsById.get(String.valueOf(id));
  }

  int sharedStrings() {
    return sharedStrings;
  }

  boolean isBlank(int sharedString) {
    return !filledStrings.get(sharedString);
  }

  boolean hasStyles() {
    return hasStyles;
  }

  /** Whether the program that wrote it has left its formulas for Excel to calculate. */
  boolean awaitsCalculation() {
    return awaitsCalculation;
  }
}

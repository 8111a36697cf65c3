package io.tealrun;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Writes a workbook's XML directly, so that a test decides exactly what each cell stores. */
final class Workbook {
  private static final String OFFICE = "http://schemas.openxmlformats.org/";
  private static final String MAIN = " xmlns='" + OFFICE + "spreadsheetml/2006/main'";
  private static final String RELATIONS = OFFICE + "officeDocument/2006/relationships";

  /** A stored number under a format: the id of one that is built in, or a code. */
  record Formatted(String stored, Object format) {}

  /** A cell's type and the XML inside it. */
  record Raw(String type, String xml) {}

  private static final class Sheet {
    String attributes = "";
    final StringBuilder rows = new StringBuilder();
    final StringBuilder merged = new StringBuilder();
    int lastRow;
  }

  private final List<Sheet> sheets = new ArrayList<>();
  private final List<String> strings = new ArrayList<>();
  private final List<Object> formats = new ArrayList<>(List.of(0));
  private final Map<String, UnaryOperator<String>> edits = new LinkedHashMap<>();
  private boolean from1904;

  Workbook() {
    this("Data");
  }

  Workbook(String firstSheet) {
    sheet(firstSheet);
  }

  static Formatted number(String stored, Object format) {
    return new Formatted(stored, format);
  }

  static Raw inline(String text) {
    return new Raw("inlineStr", "<is><t xml:space='preserve'>" + escaped(text) + "</t></is>");
  }

  Workbook sheet(String name) {
    sheets.add(new Sheet());
    current().attributes = "name='" + name + "'";
    return this;
  }

  Workbook hidden() {
    current().attributes += " state='hidden'";
    return this;
  }

  Workbook from1904() {
    from1904 = true;
    return this;
  }

  Workbook merge(String range) {
    current().merged.append("<mergeCell ref='").append(range).append("'/>");
    return this;
  }

  /** Changes the XML of a part, such as {@code xl/worksheets/1.xml}. */
  Workbook edit(String part, UnaryOperator<String> edit) {
    edits.put(part, edit);
    return this;
  }

  /** The next row, from column A. Null is no cell, and a string is a shared one. */
  Workbook row(Object... cells) {
    Sheet sheet = current();
    sheet.lastRow++;
    if (cells.length > 0) {
      sheet.rows.append("<row r='").append(sheet.lastRow).append("'>");
      for (int column = 0; column < cells.length; column++) {
        if (cells[column] != null) {
          sheet.rows.append("<c r='").append((char) ('A' + column)).append(sheet.lastRow);
          sheet.rows.append("' ").append(content(cells[column])).append("</c>");
        }
      }
      sheet.rows.append("</row>");
    }
    return this;
  }

  private String content(Object cell) {
    if (cell instanceof Raw raw) {
      return "t='" + raw.type() + "'>" + raw.xml();
    } else if (cell instanceof Boolean flag) {
      return "t='b'><v>" + (flag ? 1 : 0) + "</v>";
    } else if (cell instanceof String text) {
      strings.add(text);
      return "t='s'><v>" + (strings.size() - 1) + "</v>";
    } else if (cell instanceof Formatted number) {
      if (!formats.contains(number.format())) {
        formats.add(number.format());
      }
      return "s='" + formats.indexOf(number.format()) + "'><v>" + number.stored() + "</v>";
    }
    return "><v>" + new BigDecimal(cell.toString()) + "</v>";
  }

  private Sheet current() {
    return sheets.get(sheets.size() - 1);
  }

  private static String escaped(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;").replace("'", "&apos;");
  }

  /** Gives its path as an SQL string. */
  String save(Path file) throws IOException {
    Files.createDirectories(file.getParent());
    Files.write(file, bytes());
    return "'" + file + "'";
  }

  byte[] bytes() throws IOException {
    Map<String, String> parts = new LinkedHashMap<>();
    parts.put(
        "[Content_Types].xml",
        "<Types>%s%s%s</Types>"
            .formatted(
                override("workbook", "sheet.main"),
                override("strings", "sharedStrings"),
                override("styles", "styles")));
    var list = new StringBuilder();
    var relations = new StringBuilder();
    for (int id = 1; id <= sheets.size(); id++) {
      Sheet sheet = sheets.get(id - 1);
      list.append("<sheet %s sheetId='%s' r:id='s%2$s'/>".formatted(sheet.attributes, id));
      relations.append(
          "<Relationship Id='s%s' Type='%s/worksheet' Target='worksheets/%1$s.xml'/>"
              .formatted(id, RELATIONS));
      parts.put(
          "xl/worksheets/" + id + ".xml",
          "<worksheet%s><sheetData>%s</sheetData><mergeCells>%s</mergeCells></worksheet>"
              .formatted(MAIN, sheet.rows, sheet.merged));
    }
    parts.put(
        "xl/workbook.xml",
        "<workbook%s xmlns:r='%s'><workbookPr date1904='%s'/><sheets>%s</sheets><calcPr/></workbook>"
            .formatted(MAIN, RELATIONS, from1904, list));
    parts.put("xl/_rels/workbook.xml.rels", "<Relationships>" + relations + "</Relationships>");
    var shared = new StringBuilder();
    strings.forEach(text -> shared.append("<si><t>").append(escaped(text)).append("</t></si>"));
    parts.put("xl/strings.xml", "<sst" + MAIN + ">" + shared + "</sst>");
    parts.put("xl/styles.xml", styles());
    edits.forEach((part, edit) -> parts.put(part, edit.apply(parts.get(part))));
    Map<String, byte[]> members = new LinkedHashMap<>();
    parts.forEach((name, xml) -> members.put(name, xml.getBytes(UTF_8)));
    return zip(members);
  }

  private static String override(String part, String type) {
    return "<Override PartName='/xl/%s.xml' ContentType='application/vnd.openxmlformats-officedocument.spreadsheetml.%s+xml'/>"
        .formatted(part, type);
  }

  private String styles() {
    var codes = new StringBuilder();
    var styles = new StringBuilder();
    for (int style = 0; style < formats.size(); style++) {
      Object id = formats.get(style);
      if (id instanceof String code) {
        id = 164 + style;
        codes.append("<numFmt numFmtId='%s' formatCode='%s'/>".formatted(id, escaped(code)));
      }
      styles.append("<xf numFmtId='").append(id).append("'/>");
    }
    return "<styleSheet%s><numFmts>%s</numFmts><cellXfs>%s</cellXfs></styleSheet>"
        .formatted(MAIN, codes, styles);
  }

  static byte[] zip(Map<String, byte[]> members) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (var zip = new ZipOutputStream(bytes)) {
      for (Map.Entry<String, byte[]> member : members.entrySet()) {
        zip.putNextEntry(new ZipEntry(member.getKey()));
        zip.write(member.getValue());
      }
    }
    return bytes.toByteArray();
  }
}

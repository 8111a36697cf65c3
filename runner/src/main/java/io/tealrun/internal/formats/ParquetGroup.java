package io.tealrun.internal.formats;

import io.tealrun.Column;
import io.tealrun.internal.storage.ParquetFooter;
import io.tealrun.internal.util.Parallel;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Parquet files that have one schema, with their columns as DuckDB reads them. */
record ParquetGroup(List<InputFile> files, List<Column> columns) {

  /** A call's files by schema, in the order in which the schemas first appear. */
  static List<ParquetGroup> of(FileRead read, ParquetReader reader) throws IOException {
    return alike(read).stream()
        .map(files -> new ParquetGroup(files, reader.columns(files.subList(0, 1))))
        .toList();
  }

  private static List<List<InputFile>> alike(FileRead read) throws IOException {
    List<InputFile> files = read.files();
    if (files.size() == 1) {
      return List.of(files);
    }
    // Only a digest of each footer is kept, however many and wide the files are.
    List<String> schemas = Parallel.map(files, read.threads(), ParquetGroup::schemaOf);
    Map<String, List<InputFile>> groups = new LinkedHashMap<>();
    for (int i = 0; i < files.size(); i++) {
      groups.computeIfAbsent(schemas.get(i), unused -> new ArrayList<>()).add(files.get(i));
    }
    return List.copyOf(groups.values());
  }

  /** A file that is encrypted or damaged stands alone, for DuckDB to read or to refuse. */
  private static String schemaOf(InputFile file) {
    try {
      return ParquetFooter.schemaDigest(file.path());
    } catch (IOException e) {
      return file.path().toString();
    }
  }

  InputFile first() {
    return files.get(0);
  }
}

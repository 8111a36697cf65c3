package io.tealrun.internal.catalog;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the tables into whose folders a statement's paths may lead. It touches no storage. */
final class TableFolders {
  private static final Pattern FOLDER =
      Pattern.compile("(?i)Tables[/\\\\]+([^/\\\\'\"]+)(?:[/\\\\]+([^/\\\\'\"]+))?");

  private TableFolders() {}

  /**
   * Any mention counts, since a path may be put together from parts. For the same reason it counts
   * for each lakehouse that can be written.
   */
  static Set<TableName> mentionedIn(String sql, Lakehouse lakehouse) {
    List<List<String>> names = new ArrayList<>();
    Matcher folder = FOLDER.matcher(sql);
    for (int from = 0; folder.find(from); from = folder.start(1)) {
      names.add(List.of(LakehouseFolder.DEFAULT_SCHEMA, folder.group(1)));
      if (folder.group(2) != null) {
        names.add(List.of(folder.group(1), folder.group(2)));
      }
    }
    Set<TableName> tables = new HashSet<>();
    for (List<String> name : names) {
      lakehouse.name(name).ifPresent(tables::add);
      lakehouse
          .attachments()
          .forEach(
              (attached, address) -> {
                if (address.writable()) {
                  lakehouse
                      .name(List.of(attached, name.get(0), name.get(1)))
                      .ifPresent(tables::add);
                }
              });
    }
    return tables;
  }
}

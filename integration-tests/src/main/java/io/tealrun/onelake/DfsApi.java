package io.tealrun.onelake;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tealrun.onelake.Workspace.Role;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The part of the ADLS Gen2 REST API that OneLake offers. Each request is atomic. */
final class DfsApi {
  private static final Pattern RANGE = Pattern.compile("bytes=([0-9]+)-([0-9]*)");

  private final List<Workspace> workspaces;

  DfsApi(List<Workspace> workspaces) {
    this.workspaces = workspaces;
  }

  synchronized Reply answer(Request request, String identity, int pageSize) {
    String action = request.parameter("action").or(() -> request.parameter("resource")).orElse("");
    String operation = (request.method() + " " + action).strip();
    if (operation.equals("GET filesystem")) {
      return list(request, identity, pageSize);
    } else if (request.method().equals("HEAD")
        && !request.path().contains("/")
        && !action.equals("getAccessControl")) {
      Place.workspace(workspaces, request.path(), identity, Role.READER);
      return describe(new Reply(200), Node.folder()).with("x-ms-namespace-enabled", true);
    }
    Role needed = Set.of("GET", "HEAD").contains(request.method()) ? Role.READER : Role.WRITER;
    Place place = Place.of(workspaces, request.path(), identity, needed);
    return switch (operation) {
      case "HEAD", "HEAD getStatus" ->
          describe(new Reply(200), place.existing())
              .with("Content-Length", place.existing().content().length)
              .with("x-ms-onelake-shortcut-path", place.item().isShortcut(place.names()));
      case "GET" -> read(request, place);
      case "PUT file" -> create(request, place.changeable(), Node.file(new byte[0]));
      case "PUT directory" -> create(request, place.changeable(), Node.folder());
      case "PATCH append" -> append(request, place);
      case "PATCH flush" -> flush(request, place, position(request));
      case "PUT" -> rename(request, identity, place.changeable());
      case "DELETE" -> delete(request, place.changeable());
      default -> throw new Refusal(400, "UnsupportedOperation");
    };
  }

  private static Reply read(Request request, Place place) {
    Node file = place.existing();
    checkConditions(request, place);
    byte[] content = file.content();
    Matcher range = RANGE.matcher(request.header("Range").orElse(""));
    if (!range.matches()) {
      return describe(new Reply(200, content), file);
    }
    long first = Long.parseLong(range.group(1));
    long asked = range.group(2).isEmpty() ? Long.MAX_VALUE : Long.parseLong(range.group(2));
    long last = Math.min(asked, content.length - 1L);
    if (first > last) {
      throw new Refusal(416, "InvalidRange");
    }
    return describe(new Reply(206, Arrays.copyOfRange(content, (int) first, (int) last + 1)), file)
        .with("Content-Range", "bytes " + first + "-" + last + "/" + content.length);
  }

  private static Reply create(Request request, Place place, Node node) {
    checkConditions(request, place);
    Node old = place.find().orElse(node);
    if (old.isFolder() != node.isFolder()) {
      throw new Refusal(409, "PathConflict");
    }
    return describe(new Reply(201), place.set(node.isFolder() ? old : node));
  }

  private static Reply append(Request request, Place place) {
    place.existing().append(position(request), request.body());
    return isSet(request, "flush")
        ? flush(request, place, position(request) + request.body().length)
        : new Reply(202);
  }

  private static Reply flush(Request request, Place place, long length) {
    checkConditions(request, place);
    return describe(new Reply(200), place.set(place.existing().flushed(length)));
  }

  private Reply rename(Request request, String identity, Place target) {
    String from =
        request
            .header("x-ms-rename-source")
            .orElseThrow(() -> new Refusal(400, "MissingRequiredHeader"));
    String path = Request.trimmed(URLDecoder.decode(from, UTF_8));
    Place source = Place.of(workspaces, path, identity, Role.WRITER).changeable();
    Node node = source.find().orElseThrow(() -> new Refusal(404, "SourcePathNotFound"));
    if (target.parent().find().isEmpty()) {
      throw new Refusal(404, "RenameDestinationParentPathNotFound");
    }
    checkConditions(request, target);
    if (target.find().filter(old -> old.isFolder() || node.isFolder()).isPresent()) {
      throw new Refusal(409, "InvalidSourceOrDestinationResourceType");
    }
    source.remove();
    return describe(new Reply(201), target.set(node));
  }

  private static Reply delete(Request request, Place place) {
    if (!place.existing().children().isEmpty() && !isSet(request, "recursive")) {
      throw new Refusal(409, "DirectoryNotEmpty");
    }
    checkConditions(request, place);
    place.remove();
    return new Reply(200);
  }

  private Reply list(Request request, String identity, int pageSize) {
    String[] path = request.path().split("/", 2);
    Node folder = Node.folder();
    if (path.length == 1) {
      for (Item item : Place.workspace(workspaces, path[0], identity, Role.READER).items()) {
        folder.children().put(Place.folderName(path[0], item), item.root());
      }
    } else {
      folder = Place.of(workspaces, request.path(), identity, Role.READER).existing();
      if (!folder.isFolder()) {
        return Reply.json(200, Map.of("paths", List.of(entry(path[1], folder))));
      }
    }
    String prefix = path.length == 1 ? "" : path[1] + "/";
    NavigableMap<String, Node> all =
        isSet(request, "recursive") ? folder.descendants() : folder.children();
    int limit =
        Math.min(pageSize, request.parameter("maxResults").map(Integer::valueOf).orElse(pageSize));
    String first = request.parameter("continuation").map(DfsApi::firstName).orElse("");
    List<Map<String, String>> page = new ArrayList<>();
    for (Map.Entry<String, Node> child : all.tailMap(first).entrySet()) {
      if (page.size() == limit) {
        String token =
            Base64.getEncoder().encodeToString(("0 0 " + child.getKey()).getBytes(UTF_8));
        return Reply.json(200, Map.of("paths", page)).with("x-ms-continuation", token);
      }
      page.add(entry(prefix + child.getKey(), child.getValue()));
    }
    return Reply.json(200, Map.of("paths", page));
  }

  /** To start at a name, ABFS makes a token of its own: Base64 of "checksum 0 name". */
  private static String firstName(String token) {
    return new String(Base64.getDecoder().decode(token), UTF_8).split(" ", 3)[2];
  }

  private static Map<String, String> entry(String name, Node node) {
    Map<String, String> entry = new HashMap<>();
    entry.put("name", name);
    entry.put("contentLength", Integer.toString(node.content().length));
    entry.put("lastModified", node.modified());
    entry.put("etag", node.etag());
    if (node.isFolder()) {
      entry.put("isDirectory", "true");
    }
    return entry;
  }

  private static void checkConditions(Request request, Place place) {
    Optional<String> etag = place.find().map(Node::etag);
    if (etag.isPresent() && request.header("If-None-Match").equals(Optional.of("*"))) {
      throw new Refusal(409, "PathAlreadyExists");
    }
    Optional<String> expected =
        request
            .header("If-Match")
            .map(tag -> tag.replace("\"", ""))
            .filter(tag -> !tag.isEmpty() && !tag.equals("*"));
    if (expected.isPresent() && !expected.equals(etag)) {
      throw new Refusal(412, "ConditionNotMet");
    }
  }

  private static Reply describe(Reply reply, Node node) {
    return reply
        .with("ETag", '"' + node.etag() + '"')
        .with("Last-Modified", node.modified())
        .with("x-ms-resource-type", node.isFolder() ? "directory" : "file");
  }

  private static long position(Request request) {
    return Long.parseLong(
        request
            .parameter("position")
            .orElseThrow(() -> new Refusal(400, "MissingRequiredQueryParameter")));
  }

  private static boolean isSet(Request request, String flag) {
    return Boolean.parseBoolean(request.parameter(flag).orElse("false"));
  }
}

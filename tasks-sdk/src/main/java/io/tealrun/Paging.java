package io.tealrun;

/** How a REST API leads from one page to the next. Paths are dotted, as in {@code meta.next}. */
public sealed interface Paging {
  /** Follows the Link header. The default; fails if a reply seems to page in its body instead. */
  static Paging linkHeader() {
    return new LinkHeader();
  }

  /** Follows the URL at a path in each page, until it is missing, null or empty. */
  static Paging nextUrl(String path) {
    return new NextUrl(path);
  }

  /** Sends the value at a path as a query parameter, until it is missing, null or empty. */
  static Paging cursor(String path, String parameter) {
    return new Cursor(path, parameter);
  }

  /** Counts pages in a query parameter, from {@code first} until a page is empty. */
  static Paging page(String parameter, int first) {
    return new Page(parameter, first);
  }

  /** Sends the number of records so far as a query parameter, until a page is empty. */
  static Paging offset(String parameter) {
    return new Offset(parameter);
  }

  /** Makes one request, whatever the reply says about more. */
  static Paging none() {
    return new None();
  }

  record LinkHeader() implements Paging {}

  record NextUrl(String path) implements Paging {}

  record Cursor(String path, String parameter) implements Paging {}

  record Page(String parameter, int first) implements Paging {}

  record Offset(String parameter) implements Paging {}

  record None() implements Paging {}
}

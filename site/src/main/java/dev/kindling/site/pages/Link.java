package dev.kindling.site.pages;

/** A link to a path from the site's root; current if the reader is there already. */
record Link(String path, String text, boolean current) {

  static Link from(String here, String path, String text) {
    return new Link(path, text, path.equals(here));
  }
}

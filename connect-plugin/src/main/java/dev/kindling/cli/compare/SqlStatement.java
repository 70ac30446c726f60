package dev.kindling.cli.compare;

/**
 * One statement of a user's file.
 *
 * @param name the file, and the line on which it starts if the file has several
 */
record SqlStatement(String name, String sql) {}

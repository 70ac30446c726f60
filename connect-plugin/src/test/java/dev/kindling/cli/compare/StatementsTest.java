package dev.kindling.cli.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StatementsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT 'a;b', \"c;d\", `e;f`",
        "SELECT 'it\\'s;', 'it''s;', r'\\', ';'",
        "SELECT 1 -- don't; stop\n + 2",
        "SELECT /* a; /* b; */ c; */ /*+ COALESCE(1) */ '\uD83D\uDD25;'",
        "begin select case when true then 1 end; select w.end from t; begin select 1; end; end",
        "BEGIN IF true THEN INSERT INTO ${target} VALUES (1); END IF; END",
        "BEGIN",
        "BEGIN TRANSACTION",
      })
  void aSemicolonEndsAStatementOnlyOutsideQuotesCommentsAndBlocks(String sql) {
    assertThat(SqlScript.split("f", "-- first\n\n" + sql + " ;;\n SELECT 2; /* last */"))
        .containsExactly(
            new SqlStatement("f:3", sql),
            new SqlStatement("f:" + (3 + sql.lines().count()), "SELECT 2"));
  }

  @Test
  void noPartOfABrokenBlockBecomesAStatement() {
    assertThat(SqlScript.split("f", "BEGIN SELEC 1; SELECT 2; END; SELECT 3")).hasSize(1);
  }

  @Test
  void anOpenCommentIsRefusedWithItsLine() {
    assertThatThrownBy(() -> SqlScript.split("f", "SELECT 1;\n/* SELECT 2;"))
        .hasMessageStartingWith("f:2: ");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
          with c as (select 1) select * from c                               ; Query
          (SELECT 'INSERT INTO t') UNION VALUES ('a')                        ; Query
          FROM t |> WHERE a > 1                                              ; Query
          TABLE t                                                            ; Query
          ${reads}                                                           ; Query
          SET spark.sql.ansi.enabled=false                                   ; SessionChange
          SET TIME ZONE 'UTC'                                                ; SessionChange
          USE sales                                                          ; SessionChange
          DECLARE n INT                                                      ; SessionChange
          CREATE OR REPLACE TEMP VIEW v AS SELECT 1                          ; SessionChange
          CREATE TEMP VIEW v USING csv OPTIONS (path 'a')                    ; SessionChange
          CREATE TEMPORARY FUNCTION f(x INT) RETURNS INT RETURN x            ; SessionChange
          DROP VIEW IF EXISTS `a view`                                       ; DropView
          DROP VIEW sales.v                                                  ; Other
          ${writes}                                                          ; Other
          WITH c AS (SELECT 1) INSERT INTO t SELECT * FROM c                 ; Other
          FROM s INSERT INTO t SELECT a INSERT INTO u SELECT b               ; Other
          INSERT OVERWRITE DIRECTORY '/x' USING csv SELECT 1                 ; Other
          MERGE INTO t USING s ON t.a = s.a WHEN MATCHED THEN DELETE         ; Other
          UPDATE t SET a = 1                                                 ; Other
          CREATE TABLE t AS SELECT 1                                         ; Other
          CREATE VIEW v AS SELECT 1                                          ; Other
          CREATE GLOBAL TEMP VIEW v AS SELECT 1                              ; Other
          EXECUTE IMMEDIATE 'SELECT 1'                                       ; Other
          "BEGIN SELECT 1; END"                                              ; Other
          CALL compact('t')                                                  ; Other
          ANALYZE TABLE t COMPUTE STATISTICS                                 ; Other
          """)
  void onlyWhatTheGrammarCallsAQueryIsOne(String sql, String kind) {
    var variables = Map.of("reads", "SELECT 1", "writes", "DELETE FROM t");
    assertThat(StatementKind.of(sql, variables).getClass().getSimpleName()).isEqualTo(kind);
  }
}

"""How the connection string, the session's setting and routes decide a query's mode."""

import tempfile
import uuid
from concurrent.futures import ThreadPoolExecutor

from harness import (
    DECLINED,
    MODE,
    QUERY,
    ROWS,
    SESSIONS,
    TOTAL,
    ServerTest,
    connect,
    shared,
    total_of,
)
from kindling_connect import route
from pyspark.errors import IllegalArgumentException, PySparkException
from pyspark.sql import DataFrame


class SessionModeTest(ServerTest):
    def test_an_unchanged_client_runs_on_kernels(self) -> None:
        self.assert_total(total_of(self.spark), kernels=True)

    def test_the_connection_string_sets_the_mode_of_its_session_only(self) -> None:
        off = connect(";kindling=OFF")
        self.assertEqual(off.conf.get(MODE), "off")
        self.assert_total(total_of(off), kernels=False)
        self.assert_total(total_of(self.spark), kernels=True)

    def test_the_mode_holds_for_a_sessions_first_command(self) -> None:
        for mode, kernels in ("off", False), ("auto", True):
            spark = connect(f";kindling={mode}")
            with self.subTest(mode), self.kernels(kernels):
                spark.sql(f"CREATE TABLE first_{mode} USING parquet AS {QUERY}")
            self.assertEqual(spark.table(f"first_{mode}").collect()[0].total, TOTAL)

    def test_the_mode_holds_for_writes(self) -> None:
        for mode, kernels in ("off", False), ("auto", True):
            with self.subTest(mode), tempfile.TemporaryDirectory() as path, self.kernels(kernels):
                total_of(shared(mode)).write.parquet(path, mode="overwrite")

    def test_the_client_overrides_its_connection_string_and_returns_to_it(self) -> None:
        spark = connect(";kindling=off")
        total = total_of(spark)
        spark.conf.set(MODE, "auto")
        self.assert_total(total, kernels=True)
        spark.conf.unset(MODE)
        self.assert_total(total, kernels=False)
        spark.sql(f"SET {MODE}=require")
        self.assert_total(total, kernels=True)
        spark.sql("RESET")
        self.assert_total(total, kernels=False)

    def test_a_clone_keeps_the_mode_that_the_client_chose(self) -> None:
        spark = connect(";kindling=off")
        spark.conf.set(MODE, "require")
        SESSIONS.append(clone := spark.cloneSession())
        self.assertEqual(clone.conf.get(MODE), "require")

    def test_joining_a_session_with_another_option_changes_its_mode(self) -> None:
        session = f";session_id={uuid.uuid4()}"
        self.assertEqual(connect(session + ";kindling=off").conf.get(MODE), "off")
        self.assertEqual(connect(session + ";kindling=require").conf.get(MODE), "require")

    def test_require_fails_a_declined_query(self) -> None:
        with self.assertRaisesRegex(PySparkException, "soundex"):
            shared("require").range(ROWS).selectExpr(DECLINED).collect()


class RouteModeTest(ServerTest):
    def test_a_route_overrides_the_session_for_its_query_only(self) -> None:
        for session, routed in ("auto", "off"), ("off", "auto"):
            with self.subTest(session):
                spark = shared(session)
                total = total_of(spark)
                self.assert_total(route(total, routed), kernels=routed == "auto")
                self.assert_total(total, kernels=session == "auto")
                self.assertEqual(spark.conf.get(MODE), session)

    def test_a_route_below_a_cached_plan_still_holds(self) -> None:
        total = route(self.spark.range(ROWS), "off").selectExpr("sum(id * 3 % 7) AS total")
        self.assertEqual(total.schema.names, ["total"])
        self.assert_total(total, kernels=False)
        self.assert_total(total, kernels=False)

    def test_a_route_holds_for_writes_show_and_sql_arguments(self) -> None:
        off = route(total_of(self.spark), "off")
        with self.kernels(False), tempfile.TemporaryDirectory() as path:
            off.write.parquet(path, mode="overwrite")
            self.assertIn(str(TOTAL), off._show_string())
            self.assertEqual(self.spark.sql("SELECT * FROM {t}", t=off).collect()[0].total, TOTAL)

    def test_a_route_holds_in_subqueries_and_broadcasts(self) -> None:
        spark = connect()
        spark.conf.set("spark.kindling.oneJob.maxRows", 0)
        joined = spark.sql(
            f"""SELECT /*+ BROADCAST(b) */ count(*) FROM range(100) a
                JOIN (SELECT id * 3 % 7 AS k FROM range(7)) b ON a.id = k
                WHERE a.id * 2 < ({QUERY})"""
        )
        with self.kernels(False):
            self.assertEqual(route(joined, "off").collect()[0][0], 7)

    def test_a_route_holds_in_a_compressed_plan(self) -> None:
        spark = connect()
        spark.conf.set("spark.connect.session.planCompression.threshold", 100)
        total = route(spark.sql(QUERY + " " * 5000), "off").select("total")
        self.assertTrue(total._plan.to_proto(spark.client).HasField("compressed_operation"))
        self.assert_total(total, kernels=False)
        self.assert_total(total, kernels=False)

    def test_a_view_does_not_keep_the_mode(self) -> None:
        route(total_of(self.spark), "off").createTempView("routed")
        self.assert_total(self.spark.table("routed"), kernels=True)

    def test_concurrent_queries_of_one_session_keep_their_own_modes(self) -> None:
        declined = self.spark.range(ROWS).selectExpr(DECLINED)

        def fails(df: DataFrame) -> bool:
            try:
                df.schema  # noqa: B018 - an analysis borrows one of the server's threads
                df.collect()
            except PySparkException:
                return True
            return False

        with ThreadPoolExecutor(4) as pool:
            failed = list(pool.map(fails, [route(declined, "require"), declined] * 6))
        self.assertEqual(failed, [True, False] * 6)

    def test_two_modes_in_one_query_are_refused(self) -> None:
        total = total_of(self.spark)
        with self.assertRaisesRegex(IllegalArgumentException, "several: off, require"):
            route(total, "off").union(route(total, "require")).collect()

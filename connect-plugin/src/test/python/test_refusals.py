"""Bad input gets an error that names its cause, and the session carries on."""

import random

from google.protobuf.any_pb2 import Any
from harness import TOTAL, URL, ServerTest, connect, total_of
from kindling_connect import on_kernel, report, route
from kindling_pb2 import OnKernel, Route
from pyspark.errors import IllegalArgumentException, PySparkException
from pyspark.sql import functions as F
from pyspark.sql.connect import proto
from pyspark.sql.connect.client import SparkConnectClient
from pyspark.sql.connect.dataframe import DataFrame
from pyspark.sql.connect.plan import LogicalPlan

RANGE = proto.Relation(range=proto.Range(end=3, step=1)).SerializeToString()


class Given(LogicalPlan):
    def __init__(self, relation: proto.Relation) -> None:
        super().__init__(None)
        self.relation = relation

    def plan(self, session: SparkConnectClient) -> proto.Relation:
        return self.relation


def extension(name: str, value: bytes) -> Any:
    return Any(type_url="type.googleapis.com/" + name, value=value)


def field(number: int, value: bytes) -> bytes:
    """A length-delimited field, for nesting deeper than Python's protobuf will."""
    # Route's input is field 1, so after its one-byte tag come the length and the value.
    return bytes([number << 3 | 2]) + Route(input=value).SerializeToString()[1:]


class RefusalTest(ServerTest):
    def tearDown(self) -> None:
        self.assertEqual(total_of(self.spark).collect()[0].total, TOTAL)

    def send(self, name: str, value: bytes) -> DataFrame:
        return DataFrame(Given(proto.Relation(extension=extension(name, value))), self.spark)

    def assert_refused(self, df: DataFrame, cause: str) -> None:
        with self.assertRaisesRegex(IllegalArgumentException, cause):
            df.collect()
        with self.assertRaisesRegex(IllegalArgumentException, cause):
            df._explain_string()

    def test_a_bad_mode(self) -> None:
        self.assert_refused(route(self.spark.range(3), "fast"), "'fast'.*auto, off, require")
        self.assert_refused(route(self.spark.range(3), "x" * 100_000), r"'x{37}\.\.\.'")
        self.assert_refused(connect(";kindling=fast").range(3), "'fast'.*connection string")

    def test_an_unknown_version_or_message(self) -> None:
        value = Route(input=RANGE).SerializeToString()
        self.assertEqual(self.send("kindling.v1.Route", value).count(), 3)
        self.assert_refused(self.send("kindling.v2.Route", value), "unknown version.*kindling.v1")
        self.assert_refused(self.send("kindling.v1.Rout", value), "Rout is unknown")

    def test_another_plugins_message_is_left_to_spark(self) -> None:
        with self.assertRaisesRegex(PySparkException, "No handler found.*other.Thing"):
            self.send("other.Thing", b"\xff").collect()

    def test_a_message_in_the_wrong_place(self) -> None:
        column = F.lit(1).to_plan(self.spark.client).SerializeToString()
        as_relation = self.send("kindling.v1.OnKernel", OnKernel(input=column).SerializeToString())
        self.assert_refused(as_relation, "sent as a relation")
        project = proto.Project()
        message = extension("kindling.v1.Route", Route(input=RANGE).SerializeToString())
        project.expressions.add(extension=message)
        as_expression = DataFrame(Given(proto.Relation(project=project)), self.spark)
        self.assert_refused(as_expression, "sent as an expression")

    def test_a_malformed_message(self) -> None:
        self.assert_refused(self.send("kindling.v1.Route", b""), "has no input")
        self.assert_refused(self.send("kindling.v1.Route", b"\x0a\x7f"), "is malformed")
        self.assert_refused(self.send("kindling.v1.Report", field(1, b"\xff")), "is malformed")

    def test_random_bytes(self) -> None:
        seeded = random.Random(1)
        causes = "is malformed|has no input|plan is invalid"
        for _ in range(20):
            noise = seeded.randbytes(seeded.randrange(1, 40))
            value = seeded.choice([noise, field(1, noise)])
            with self.subTest(value), self.assertRaisesRegex(PySparkException, causes):
                self.send("kindling.v1.Route", value).collect()

    def test_an_oversized_message(self) -> None:
        self.assert_refused(self.send("kindling.v1.Route", field(1, bytes(17 << 20))), "too large")

    def test_too_many_messages_inside_one_another(self) -> None:
        routes, reports, column = self.spark.range(3), self.spark.range(3), F.col("id") + 1
        for _ in range(15):
            routes = route(routes, "auto")
        self.assertEqual(routes.count(), 3)
        for _ in range(20):
            routes, reports, column = route(routes, "auto"), report(reports), on_kernel(column)
        for df in routes, reports, self.spark.range(3).select(column):
            self.assert_refused(df, "nested too deeply: the limit is 16")

    def test_an_input_deeper_than_the_servers_recursion_limit(self) -> None:
        limit = proto.Relation.DESCRIPTOR.fields_by_name["limit"].number
        relation = RANGE
        for _ in range(600):
            relation = field(limit, field(1, relation))
        self.assert_refused(self.send("kindling.v1.Route", field(1, relation)), "levels of nesting")

    def test_the_token_is_checked_before_anything_of_kindlings(self) -> None:
        for url in URL + "-wrong", URL.split(";")[0] + ";user_agent=no-token":
            with self.subTest(url), self.assertRaisesRegex(Exception, "authentication token"):
                report(connect(";kindling=fast", url).range(3)).collect()

"""Kindling's Spark Connect messages as PySpark functions.

It needs kindling_pb2.py beside it: protoc --python_out=. kindling.proto
"""

from google.protobuf.message import Message
from kindling_pb2 import OnKernel, Report, Route
from pyspark.sql.connect import proto
from pyspark.sql.connect.client import SparkConnectClient
from pyspark.sql.connect.column import Column
from pyspark.sql.connect.dataframe import DataFrame
from pyspark.sql.connect.expressions import Expression
from pyspark.sql.connect.plan import LogicalPlan


def route(df: DataFrame, mode: str) -> DataFrame:
    """The same rows. A query that holds them runs in `mode`: auto, off or require."""
    return DataFrame(_Relation(df._plan, Route(mode=mode)), df.sparkSession)


def report(df: DataFrame) -> DataFrame:
    """A row for each shape and each decline in the plan of `df`, which does not run."""
    return DataFrame(_Relation(df._plan, Report()), df.sparkSession)


def on_kernel(column: Column) -> Column:
    """The same values. The query fails, with the reason, unless they come from a kernel."""
    return Column(_OnKernel(column._expr))


class _Relation(LogicalPlan):
    def __init__(self, child: LogicalPlan, message: Message) -> None:
        super().__init__(child)
        self._message = message

    def plan(self, session: SparkConnectClient) -> proto.Relation:
        self._message.input = self._child.plan(session).SerializeToString()
        relation = self._create_proto_relation()
        relation.extension.Pack(self._message)
        return relation


class _OnKernel(Expression):
    def __init__(self, child: Expression) -> None:
        super().__init__()
        self._child = child

    @property
    def children(self) -> list[Expression]:
        return [self._child]

    def to_plan(self, session: SparkConnectClient) -> proto.Expression:
        message = OnKernel(input=self._child.to_plan(session).SerializeToString())
        expression = self._create_proto_expression()
        expression.extension.Pack(message)
        return expression

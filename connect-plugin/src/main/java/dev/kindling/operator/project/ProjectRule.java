package dev.kindling.operator.project;

import dev.kindling.plan.Decision;
import dev.kindling.plan.OperatorRule;
import dev.kindling.plan.RuleContext;
import dev.kindling.spark.Scala;
import java.util.List;
import org.apache.spark.sql.execution.ProjectExec;

/** Plans a projection, in one operator with the filter below it. */
public final class ProjectRule implements OperatorRule<ProjectExec> {
  @Override
  public Class<ProjectExec> target() {
    return ProjectExec.class;
  }

  @Override
  public Decision plan(ProjectExec project, RuleContext context) {
    return ProjectOperator.plan(
        project, context.fusedResults(List.of(), Scala.list(project.projectList())), context);
  }
}

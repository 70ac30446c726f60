package dev.kindling.site.pages;

import dev.kindling.site.analysis.Reading;
import dev.kindling.site.analysis.Suites;
import dev.kindling.site.figures.Comparisons;
import dev.kindling.site.results.Run;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The front page: Kindling against the other engines, in every case of the quoted runs. */
record FrontPage(Scoreboard board, @Nullable FigureView figure, List<Card> cards) {

  record Card(String title, Run run, String goals) {}

  static FrontPage of(List<Run> quoted, List<Run> featured) {
    Scoreboard board = Scoreboard.of(quoted);
    return new FrontPage(
        board,
        Comparisons.ofCases(board.workloads(), "overview").map(FigureView::new).orElse(null),
        featured.stream()
            .map(run -> new Card(Suites.title(run), run, Words.goals(Reading.of(run))))
            .toList());
  }

  boolean hasReducedRuns() {
    return board.runs().stream().anyMatch(Run::quick);
  }
}

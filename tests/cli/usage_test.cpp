#include <utility>

#include "cli/program.hpp"

namespace nearkin::test {

TEST_CASE("Help has examples, and fits a hundred columns") {
  const Shell shell;
  CHECK_THAT(shell.out("nearkin --version"), says("nearkin "));
  for (const std::string command :
       {"info", "predict", "recommend", "similar", "compare", "fit", "evaluate", "tune"}) {
    CHECK_THAT(shell.out("nearkin --help"), says("\n  " + command + ' '));
    shell.out("nearkin " + command + " --help > help.txt");
    CHECK_THAT(shell.read("help.txt"), says("Examples:\n  nearkin " + command));
    CHECK(shell.out("awk 'length > 100' help.txt").empty());
  }
}

TEST_CASE("Bad usage has status 2, and names the flag") {
  const Shell shell;
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "name a command"},
      {"recomend films.csv", "Did you mean recommend?"},
      {"info", "SOURCE is required"},
      {"info films.csv likes.csv", "does not take \"likes.csv\""},
      {"info films.csv --json --csv", "--csv"},
      {"info films.csv --repeats lats", "Did you mean last?"},
      {"info films.csv --threads -1", "--threads is -1"},
      {"info films.csv --simd mmx", "--simd is"},
      {"info films.csv --weights raw", "(--implicit)"},
      {"predict films.csv --user bob", "needs --item"},
      {"predict likes.csv --user u1 --item m3", "use recommend"},
      {"recommend films.csv --usr bob", "Did you mean --user?"},
      {"recommend films.csv --user bob --all", "or else --all"},
      {"recommend films.csv --user bob --user carol", "--user"},
      {"recommend films.csv --all -n 0", "-n is 0"},
      {"recommend films.csv --all -k 2.5", "-k is \"2.5\""},
      {"recommend films.csv --all --allow ''", "--allow has an empty file name"},
      {"similar films.csv --all --similarity peason", "Did you mean pearson?"},
      {"similar films.csv --all --min-overlap 0", "--min-overlap is 0"},
      {"similar films.csv --all --shrink nan", "--shrink is \"nan\""},
      {"similar films.csv --all --p 3", "would change nothing"},
      {"fit films.csv", "needs -o"},
      {"fit films.csv -o m --for predict,ranking", "--for is \"ranking\""},
      {"evaluate films.csv", "just one of --test"},
      {"evaluate films.csv --folds 2 --holdout 0.5", "just one of --test"},
      {"evaluate films.csv --holdout 20", "below 1"},
      {"evaluate films.csv --folds 2 --relevant 4", "add --top"}};
  for (const auto& [arguments, words] : cases) shell.refuses("nearkin " + arguments, 2, words);
}

TEST_CASE("A limit names the flag that raises it") {
  const Shell shell;
  for (const std::string flag : {"--max-work", "--max-bytes", "--max-rows", "--max-ids",
                                 "--max-id-bytes", "--max-line-bytes"}) {
    const std::string ask = "nearkin similar films.csv --all " + flag;
    shell.refuses(ask + " 2", 1, "raise " + flag);
    CHECK(shell.run(ask + " 100000").status == 0);
  }
  shell.refuses("nearkin similar films.csv --all --max-work 2", 1, "user \"alice\"");
  shell.refuses("nearkin similar films.csv --all --max-work 2", 1, "--max-degree");
}

TEST_CASE("Standard error stays empty unless it is a terminal or there is news") {
  const Shell shell;
  CHECK(shell.run("nearkin recommend demo.csv --all").err.empty());
  CHECK(shell.run("nearkin recommend demo.csv --user nobody --quiet").err.empty());
  CHECK_THAT(shell.run("nearkin recommend demo.csv --all --verbose").err,
             says("chose ") && says("--model "));
}

}  // namespace nearkin::test

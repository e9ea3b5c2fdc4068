#include <algorithm>
#include <functional>

#include "cli/program.hpp"

namespace nearkin::test {
namespace {

std::vector<double> scores_of(const Json& trials, const std::string& metric) {
  std::vector<double> scores;
  for (const Json& trial : trials) scores.push_back(number(trial.at(metric)));
  return scores;
}

}  // namespace

TEST_CASE("tune ranks recipes, saves the winner and draws the curves") {
  const Shell shell;
  shell.out("cp demo.csv $'<a&b>\\x01\\xe9.csv'");
  const Json trials = shell.json("tune \\<*.csv --similarity cosine -o best --plot plot.svg");
  const std::vector<double> errors = scores_of(trials, "rmse");
  REQUIRE(errors.size() > 1);
  CHECK(std::is_sorted(errors.begin(), errors.end()));
  for (const Json& trial : trials) CHECK(trial["recipe"]["similarity"] == "cosine");

  shell.write("trials.json", trials.dump());
  CHECK(shell.json("predict best --pairs demo.csv") ==
        shell.json("predict demo.csv --pairs demo.csv --recipe trials.json"));
  CHECK(shell.json("recommend best --user u1").size() == 10);

  CHECK(shell.out("grep -c '<polyline' plot.svg") == "2\n");
  CHECK_THAT(shell.read("plot.svg"), says(R"(>&#60;a&#38;b&#62;\x01\xe9.csv: RMSE)"));
}

TEST_CASE("The flags in tune's table give its recipe") {
  const Shell shell;
  const std::string ask = "tune demo.csv --model item-knn --similarity pearson";
  const std::string flags =
      shell.out("nearkin " + ask + " | sed -n '2s/^[^m]*--model/--model/p' | tr -d '\\n'");
  const Json fitted = shell.json("fit demo.csv -o m --for predict " + flags)["recipe"]["predict"];
  const Json best = shell.json(ask)[0]["recipe"];
  for (const std::string& field : keys(best)) CHECK(fitted[field] == best[field]);
}

TEST_CASE("tune ranks lists by nDCG, and keeps to a time budget") {
  const Shell shell;
  const std::string lists = GENERATE("--top 5", "--implicit");
  const std::vector<double> gains =
      scores_of(shell.json("tune demo.csv --similarity jaccard " + lists), "ndcg");
  REQUIRE(gains.size() > 1);
  CHECK(std::is_sorted(gains.begin(), gains.end(), std::greater{}));
  const Outcome hurried = shell.run("nearkin tune demo.csv --json --seconds 0 " + lists);
  CHECK(Json::parse(hurried.out).size() == 1);
  CHECK_THAT(hurried.err, says("--seconds ran out"));
}

}  // namespace nearkin::test

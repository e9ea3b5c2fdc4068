#include <cmath>
#include <filesystem>
#include <utility>

#include "cli/program.hpp"
#include "support/data.hpp"

namespace nearkin::test {

TEST_CASE("evaluate scores every test row, and the warm ones again") {
  const Shell shell;
  // The predictions are 4.625 twice, and Bob's mean of 3.125.
  shell.write("test.csv", "bob,c,5\nbob,c,4\nbob,new,1.125\n");
  const std::string recipe = " --textbook --similarity pearson --center mean";
  const Json scores = shell.json("evaluate films.csv --test test.csv --predictions p.csv" + recipe);
  CHECK_THAT(number(scores["mae"]), near((0.375 + 0.625 + 2) / 3));
  CHECK_THAT(number(scores["rmse"]), near(std::sqrt((0.140625 + 0.390625 + 4) / 3)));
  CHECK_THAT(number(scores["spearman"]), near(std::sqrt(0.75)));
  CHECK(scores["warm"]["mae"] == 0.5);
  CHECK(scores["warm"]["rows"] == 2);
  CHECK(scores["recipe"]["similarity"] == "pearson");
  CHECK(keys(scores["seconds"]) == Strings{"fit", "read", "test"});
  CHECK(shell.read("p.csv") ==
        "user,item,rating,prediction,source,warm\n"
        "bob,c,5,4.625,neighbors,1\nbob,c,4,4.625,neighbors,1\nbob,new,1.125,3.125,user-mean,0\n");
  shell.out("nearkin fit films.csv -o m" + recipe);
  CHECK(shell.json("evaluate m --test test.csv")["rmse"] == scores["rmse"]);
}

TEST_CASE("evaluate scores lists") {
  const Shell shell;
  // By popularity u3 gets m4 and m2, and u1 gets m3 alone.
  shell.write("test.csv", "u3,m2,5\nu3,new,5\nu1,m3,2\n");
  const std::string ask = "evaluate likes.csv --test test.csv --top 2 --model popular";
  const Json scores = shell.json(ask);
  const double second = 1 / std::log2(3.0);
  CHECK(scores["precision"] == 0.5);
  CHECK(scores["recall"] == 0.75);
  CHECK_THAT(number(scores["ndcg"]), near((second / (1 + second) + 1) / 2));
  CHECK(shell.json(ask + " --relevant 4 --predictions p.csv")["recall"] == 0.5);
  CHECK(shell.out("cut -d, -f1-3 p.csv") == "user,item,rank\nu3,m4,1\nu3,m2,2\n");
  shell.refuses("nearkin evaluate likes.csv --test test.csv", 2, "--top");
  shell.refuses("nearkin evaluate films.csv --test likes.csv", 2, "likes.csv holds events");
}

TEST_CASE("Nothing of a test row reaches the model") {
  const Shell shell;
  shell.write("one.csv", "u1,m4,5\nu2,m9,1\n");
  shell.write("two.csv", "u1,m4,-70\nu2,m9,900\n0,0,3\n");
  const std::string recipe = GENERATE("", " --model sgd", " --weighting tfidf");
  const auto predictions = [&](const std::string& test) {
    return shell.out("nearkin evaluate demo.csv --predictions p.csv --test " + test + recipe +
                     " > /dev/null && head -3 p.csv | cut -d, -f4");
  };
  CHECK(predictions("one.csv") == predictions("two.csv"));
}

TEST_CASE("Time splits cut the rows before repeats merge") {
  const Shell shell;
  shell.write("t.csv",
              "user,item,rating,date\na,X,1,2024-01-01\nb,X,2,2024-01-01\nb,Y,3,2024-01-02\n"
              "a,X,5,2024-01-02\n");
  const std::string split = GENERATE("--last 1", "--after 2024-01-02", "--after 1704153600");
  shell.out("nearkin evaluate t.csv --write-split s " + split);
  CHECK(shell.read("s/train.csv") ==
        "user,item,rating,timestamp\na,X,1,1704067200\nb,X,2,1704067200\n");
  CHECK(shell.read("s/test.csv") ==
        "user,item,rating,timestamp\nb,Y,3,1704153600\na,X,5,1704153600\n");
  shell.refuses("nearkin evaluate t.csv --after 2025-01-01", 1, "test side is empty");
  shell.refuses("nearkin evaluate t.csv --after soon", 2, "soon");
  shell.refuses("nearkin evaluate films.csv --last 1", 1, "no times");
}

TEST_CASE("A written split and a printed recipe give the same figures again") {
  const Shell shell;
  const auto [flags, metric] = GENERATE(
      std::pair<std::string, std::string>{"", "rmse"},
      std::pair<std::string, std::string>{
          " --top 5 --implicit --weights log --max-degree 25 --similarity cosine", "ndcg"});
  const Json folds = shell.json("evaluate demo.csv --folds 2 --write-split s" + flags);
  const Json first = shell.json("evaluate s/train-1.csv --test s/test-1.csv" + flags);
  const Json second = shell.json("evaluate s/train-2.csv --test s/test-2.csv" + flags);
  CHECK(folds["folds"][0][metric] == first[metric]);
  CHECK_THAT(number(folds[metric]), near((number(first[metric]) + number(second[metric])) / 2));
  CHECK(shell.out("tail -qn +2 s/train-1.csv s/test-1.csv | sort") ==
        shell.out("tail -n +2 demo.csv | sort"));
  shell.write("recipe.json", folds.dump());
  CHECK(shell.json("evaluate demo.csv --folds 2 --recipe recipe.json" + flags)[metric] ==
        folds[metric]);
}

TEST_CASE("The seed decides a random split, and threads do not") {
  const Shell shell;
  const Json scores = shell.json("evaluate demo.csv --holdout 0.25 --seed 7 --threads 1");
  CHECK(scores["rows"] == 405);
  CHECK(shell.json("evaluate demo.csv --holdout 0.25 --seed 7 --threads 8")["rmse"] ==
        scores["rmse"]);
  CHECK(shell.json("evaluate demo.csv --holdout 0.25 --seed 8")["rmse"] != scores["rmse"]);
}

TEST_CASE("The flags give Surprise's errors on MovieLens 100K", "[data]") {
  const auto folder = data_folder();
  if (!folder) return;
  const std::string files = std::filesystem::absolute(*folder / "ml-100k/u1").string();
  const std::string ask = "evaluate '" + files + ".base' --test '" + files + ".test' --textbook ";
  const std::string regularized = " --reg-user 15 --reg-item 10";
  const std::string on_baseline =
      " --similarity pearson-baseline --center baseline --shrink 100" + regularized;
  const std::vector<std::pair<std::string, double>> rows{
      {"--model baseline" + regularized, 0.959944},
      {"--model user-knn --similarity msd", 0.988862},
      {"--model item-knn --similarity msd", 0.997428},
      {"--model user-knn --similarity cosine --over shared", 1.022922},
      {"--model user-knn --similarity pearson --center mean", 0.962973},
      {"--model item-knn --similarity pearson --center mean", 0.952496},
      {"--model user-knn" + on_baseline, 0.933473},
      {"--model item-knn" + on_baseline, 0.935885}};
  const Shell shell;
  for (const auto& [flags, rmse] : rows) {
    INFO(flags);
    CHECK_THAT(number(shell.json(ask + "-k 40 " += flags)["rmse"]), near(rmse, 5e-4));
  }
}

}  // namespace nearkin::test

#include "cli/program.hpp"

namespace nearkin::test {

TEST_CASE("A saved model answers as the ratings do") {
  const Shell shell;
  const Json fit = shell.json("fit demo.csv -o m");
  CHECK(keys(fit["recipe"]) == Strings{"predict", "recommend", "similar"});
  CHECK(keys(fit["seconds"]) == Strings{"fit", "read", "write"});
  CHECK(shell.json("info m")["recipe"] == fit["recipe"]);
  CHECK(shell.json("info m")["ratings"] == 1619);
  for (const std::string query :
       {"predict $source --pairs demo.csv", "recommend $source --all", "similar $source --all",
        "similar $source --all --of users", "compare $source --users u1,u42"}) {
    CHECK(shell.out("source=m; nearkin " + query + " --json") ==
          shell.out("source=demo.csv; nearkin " + query + " --json"));
  }
}

TEST_CASE("A recipe is taken back in every form that is printed") {
  const Shell shell;
  const std::string fit =
      "nearkin fit demo.csv -o m --similarity minkowski --p 2.5 -k all --scale 0,6";
  shell.out(fit + " > printed.txt && " + fit + " --json > printed.json");
  shell.write("alone.json", Json::parse(shell.read("printed.json"))["recipe"].dump());
  for (const std::string file : {"printed.txt", "printed.json", "alone.json", "m"}) {
    shell.out("nearkin fit demo.csv -o again --recipe " + file);
    CHECK(shell.read("again") == shell.read("m"));
  }
  CHECK(shell.json("fit demo.csv -o again --recipe m --p 4")["recipe"]["predict"]["p"] == 4);
  shell.write("typed.json", R"({"k": 7.0, "shrink": null})");
  CHECK(shell.json("fit demo.csv -o again --recipe typed.json")["recipe"]["predict"]["k"] == 7);
  shell.refuses("nearkin fit demo.csv -o again --recipe /dev/null", 1, "the recipe is empty");
  shell.write("bad.txt", "k = 3\nshrnk = 2\n");
  shell.refuses("nearkin fit demo.csv -o again --recipe bad.txt", 1, "bad.txt: line 2");
  shell.write("bad.json", "{\"k\": ");
  shell.refuses("nearkin fit demo.csv -o again --recipe bad.json", 1, "bad.json");
}

TEST_CASE("A saved model refuses a flag that would change the fit") {
  const Shell shell;
  shell.out("nearkin fit films.csv -o m --for predict -k 2");
  const std::string ask = "nearkin predict m --user bob --item c ";
  for (const std::string flag : {"-k 3", "--model user-knn", "--textbook", "--negative",
                                 "--implicit", "--max-degree", "--columns"}) {
    const bool needs_value = flag == "--max-degree" || flag == "--columns";
    shell.refuses(ask + flag + (needs_value ? " 12" : ""), 2, flag + " would change the fit");
  }
  CHECK(shell.out(ask + "-k 2 --threads 1") == shell.out(ask));
  shell.refuses("nearkin recommend m --user bob", 2, "not fitted for recommend");
  shell.refuses("nearkin fit m -o other", 2, "needs a ratings file");
  shell.refuses("nearkin evaluate m --folds 2", 2, "use --test");
}

TEST_CASE("A model without histories names no user, and serves carts") {
  const Shell shell;
  shell.out("nearkin fit films.csv -o whole && nearkin fit films.csv -o bare --no-histories");
  CHECK_THAT(shell.read("whole"), says("alice"));
  CHECK_THAT(shell.read("bare"), !says("alice"));
  CHECK(shell.json("recommend bare --items a") == shell.json("recommend whole --items a"));
  CHECK(shell.json("info bare")["histories"] == false);
  for (const std::string query : {"recommend bare --all", "similar bare --user bob",
                                  "compare bare --items a,b", "evaluate bare --test films.csv"}) {
    shell.refuses("nearkin " + query, 2, "without histories");
  }
}

}  // namespace nearkin::test

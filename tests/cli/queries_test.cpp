#include <cmath>

#include "cli/program.hpp"

namespace nearkin::test {
namespace {

const std::string by_pearson = " --textbook --similarity pearson --center mean";
const std::string by_cosine = " --model item-knn --similarity cosine --shrink 0";

double sum_of_parts(const Json& explanation) {
  double sum = number(explanation["base"]) + number(explanation["clipping"]);
  for (const Json& part : explanation["parts"]) sum += number(part["amount"]);
  return sum;
}

}  // namespace

TEST_CASE("predict gives the textbook's answer") {
  const Shell shell;
  // Bob's mean is 3.125, and Alice rated c 1.5 above hers. Carol's weight is negative.
  CHECK(shell.json("predict films.csv --user bob --item c" + by_pearson) == Json::parse(R"([
      {"user": "bob", "item": "c", "value": 4.625, "neighbors": 1, "source": "neighbors"}])"));
  const Json both =
      shell.json("predict films.csv --user bob --item c --negative --explain" + by_pearson)[0];
  CHECK_THAT(number(both["value"]), near(4.977940, 1e-5));
  CHECK(column(both["explanation"]["parts"], "neighbor") == Strings{"carol", "alice"});
  CHECK_THAT(sum_of_parts(both["explanation"]), near(4.977940, 1e-5));
}

TEST_CASE("predict answers each pair in order, and names its fallbacks") {
  const Shell shell;
  const std::string pairs = GENERATE("bob,c\nbob,new\n007,new\nbob,c\n",
                                     "user,item,rating\nbob,c,1\nbob,new,\n007,new,2\nbob,c,\n");
  shell.write("pairs.csv", pairs);
  const Json rows = shell.json("predict films.csv --pairs pairs.csv" + by_pearson);
  CHECK(column(rows, "user") == Strings{"bob", "bob", "007", "bob"});
  CHECK(column(rows, "source") == Strings{"neighbors", "user-mean", "global-mean", "neighbors"});
  CHECK_THAT(shell.run("nearkin predict films.csv --pairs pairs.csv").err,
             says("1 unknown user, starting with \"007\""));
  CHECK(rows[1]["value"] == 3.125);
  CHECK_THAT(number(rows[2]["value"]), near(46.0 / 14));
}

TEST_CASE("Pairs may have columns of their own") {
  const Shell shell;
  shell.write("pairs.csv", "what,who\nc,bob\n");
  CHECK(shell.json("predict films.csv --columns user,item,rating --pairs pairs.csv --pairs-columns "
                   "who,what" +
                   by_pearson)[0]["value"] == 4.625);
}

TEST_CASE("A new user's ratings give what a known user's do") {
  const Shell shell;
  const Json guest =
      shell.json("predict films.csv --ratings 'a=4.5, b=4,d=2,e=2' --item c" + by_pearson);
  CHECK(guest[0]["value"] == 4.625);
  CHECK(guest[0]["user"].is_null());
  shell.refuses("nearkin predict films.csv --ratings a --item c", 2, "ITEM=RATING");
  shell.refuses("nearkin predict films.csv --ratings a=nan --item c", 2, "ITEM=RATING");
}

TEST_CASE("recommend lists the best first, after its filters") {
  const Shell shell;
  const std::string ask = "recommend likes.csv --user u3" + by_cosine;
  const Json list = shell.json(ask);
  CHECK(keys(list[0]) == Strings{"item", "score", "source", "user"});
  CHECK(column(list, "item") == Strings{"m4", "m2", "m3"});
  CHECK_THAT(number(list[0]["score"]), near(2 / std::sqrt(6.0)));
  CHECK_THAT(number(list[1]["score"]), near(1 / std::sqrt(3.0)));

  shell.write("some.txt", "m4\nm1\nnothing\n");
  shell.write("none.txt", "");
  CHECK(column(shell.json(ask + " -n 1 --deny some.txt"), "item") == Strings{"m2"});
  CHECK(column(shell.json(ask + " --allow some.txt"), "item") == Strings{"m4"});
  CHECK(shell.json(ask + " --allow none.txt") == Json::array());
  CHECK_THAT(shell.run("nearkin " + ask + " --allow some.txt").err, says("1 unknown id"));
  CHECK(shell.json("recommend likes.csv --user u1 --include-seen" + by_cosine).size() == 4);
  CHECK(column(shell.json(ask + " --min-overlap 2"), "source") == Strings{"neighbors"});
  CHECK(column(shell.json(ask + " --min-overlap 2 --fill"), "source") ==
        Strings{"neighbors", "popular", "popular"});
}

TEST_CASE("recommend serves a cart, a stranger and everyone") {
  const Shell shell;
  const Outcome cart = shell.run("nearkin recommend likes.csv --items m1,NEW --json" + by_cosine);
  CHECK(column(Json::parse(cart.out), "item") == Strings{"m4", "m2", "m3"});
  CHECK_THAT(cart.err, says("there is no item \"NEW\""));
  CHECK(column(shell.json("recommend likes.csv --user u3 --items m4" + by_cosine), "item") ==
        Strings{"m2", "m3"});

  const Json stranger = shell.json("recommend likes.csv --user nobody -n 2");
  CHECK(column(stranger, "item") == Strings{"m1", "m4"});
  CHECK(column(stranger, "source") == Strings{"popular", "popular"});

  const Json everyone = shell.json("recommend likes.csv --all -n 1 --explain" + by_cosine);
  CHECK(column(everyone, "user") == Strings{"u1", "u2", "u3"});
  CHECK(column(everyone, "item") == Strings{"m3", "m2", "m4"});
  // From m1 and m4.
  CHECK_THAT(sum_of_parts(everyone[0]["explanation"]),
             near(1 / std::sqrt(3.0) + 1 / std::sqrt(2.0)));
}

TEST_CASE("An explanation is a row for each neighbor in CSV, and a line in a table") {
  const Shell shell;
  const std::string ask =
      "nearkin recommend likes.csv --items m1,m2 -n 1 --explain --similarity jaccard --shrink 0";
  CHECK(shell.out(ask) ==
        "item   score  source\n"
        "m4    1.1667  neighbors\n"
        "    +0.6667  item m1: rating 1, similarity 0.667\n"
        "    +0.5000  item m2: rating 1, similarity 0.5\n");
  CHECK(shell.out(ask + " --csv | cut -d, -f2,7,10") ==
        "item,neighbor,amount\nm4,m1,0.6666667\nm4,m2,0.5\n");
}

TEST_CASE("similar lists neighbors on either side") {
  const Shell shell;
  const std::string jaccard = " --similarity jaccard --shrink 0";
  CHECK(shell.json("similar likes.csv --item m2 -n 1" + jaccard) ==
        Json::parse(R"([{"id": "m2", "neighbor": "m4", "similarity": 0.5, "overlap": 1}])"));
  CHECK(column(shell.json("similar likes.csv --user u1" + jaccard), "neighbor") ==
        Strings{"u2", "u3"});
  CHECK(column(shell.json("similar likes.csv --all -n 1" + jaccard), "neighbor") ==
        Strings{"m4", "m4", "m4", "m1"});
  const std::string users = GENERATE(" --of users", " --model user-knn");
  CHECK(column(shell.json("similar likes.csv --all -n 1" + jaccard + users), "id") ==
        Strings{"u1", "u2", "u3"});
  shell.write("m4.txt", "m4\n");
  CHECK(column(shell.json("similar likes.csv --item m2 -n 1 --deny m4.txt" + jaccard),
               "neighbor") == Strings{"m1"});
}

TEST_CASE("compare gives each measure, and the statistics of the shared ratings") {
  const Shell shell;
  const Json pair = shell.json("compare films.csv --users bob,alice");
  const Json& measures = pair["measures"];
  CHECK(pair["overlap"] == 4);
  CHECK(measures["jaccard"]["distance"].is_null());
  CHECK_THAT(number(measures["jaccard"]["similarity"]), near(0.8));
  CHECK_THAT(number(measures["pearson"]["similarity"]), near(0.976296));
  CHECK_THAT(number(measures["cosine"]["similarity"]), near(0.805829));
  CHECK_THAT(number(measures["manhattan"]["distance"]), near(2));
  CHECK_THAT(number(measures["minkowski"]["distance"]), near(1.077217));
  // Both means are 3.125; the products of the deviations add up to 7.4375, and Bob's squares
  // to 5.1875.
  const Json& statistics = pair["statistics"];
  CHECK(statistics["mean_a"] == 3.125);
  CHECK_THAT(number(statistics["covariance"]), near(7.4375 / 3));
  CHECK_THAT(number(statistics["line"]["slope"]), near(7.4375 / 5.1875));
  // With two degrees of freedom, p is 1 - r.
  CHECK_THAT(number(statistics["pearson"]["p_value"]), near(1 - 0.976296));
  const Json shared =
      shell.json("compare films.csv --users bob,alice --over shared --p 2")["measures"];
  CHECK_THAT(number(shared["cosine"]["similarity"]), near(0.986117));
  CHECK_THAT(number(shared["minkowski"]["distance"]), near(1.224745));
  CHECK(shell.json("compare films.csv --items a,c")["overlap"] == 2);
  shell.refuses("nearkin compare films.csv --users bob", 2, "two ids");
}

TEST_CASE("An item may go by its title, and a near miss is offered") {
  const Shell shell;
  shell.write("t.csv",
              "item,title\nm1,Heat\nm2,\"Up, Up and Away (1999)\"\nm3,Twin\nm4,Twin\nm9,Unrated\n");
  const std::string similar = "nearkin similar likes.csv --titles t.csv --item ";
  CHECK(shell.out(similar + "heat") == shell.out(similar + "m1"));
  CHECK_THAT(shell.out(similar + "m1 --shrink 0"), says("Up, Up and Away (1999)\n"));
  CHECK(
      shell.json("compare likes.csv --titles t.csv --items '\"Up, Up and Away (1999)\",m1'")["a"] ==
      "m2");
  shell.refuses(similar + "'up, up and awya'", 1, "Did you mean \"m2\" (Up, Up");
  shell.refuses(similar + "'away up'", 1, "Did you mean \"m2\"");
  CHECK(shell.json("recommend likes.csv --titles t.csv --items 'Up, Up and Away (1999)'") ==
        shell.json("recommend likes.csv --titles t.csv --items m2"));
  shell.refuses(similar + "Twin", 1, "the title of 2 items");
  shell.refuses(similar + "m9", 1, "has no ratings");
  shell.refuses("nearkin compare films.csv --users bob,Alcie", 1, "Did you mean \"alice\"?");
  CHECK_THAT(shell.run("nearkin similar films.csv --user zebedee").err, !says("Did you mean"));
}

}  // namespace nearkin::test

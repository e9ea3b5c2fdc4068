#include "nearkin/io/grid.hpp"

#include <string>
#include <vector>

#include "io/reading.hpp"

namespace nearkin::test {

TEST_CASE("a grid has users down and items across", "[grid]") {
  const std::vector<std::string> forms{
      ",X,Y,Z\na,5,,0\nb,,2.5,\n",
      "Scores\n\nname;X;Y;Z;\na;5;-;0;\nb;?;2,5;NA;\n",
      "   X  Y    Z\na  5  NA   0\nb  NA 2.5  NA\n",
      "X,Y,user,Z\n5,,a,0\n,2.5,b,\n",
      ",user_id,X,Y,Z\n0,a,5,,0\n1,b,,2.5,\n",
      "Timestamp,Name,X,Y,Z,Notes\n2024-03-05 10:00,a,5,,0,late\n2024-03-05 11:00,b,,2.5,,\n",
  };
  for (const std::string& form : forms) {
    CAPTURE(form);
    CHECK(reading(form, {.grid = true}) == "a:X=5 a:Z=0 b:Y=2.5");
  }
  CHECK(dataset_of(forms.back(), {.grid = true}).source().unused.size() == 2);
  CHECK(reading(",user_id,X\n0,17,5\n", {.grid = true}) == "17:X=5");
  CHECK(reading(",Time,Player\na,1,2\n", {.grid = true}) == "a:Time=1 a:Player=2");
  CHECK(reading(forms[0], {.merging = {Feedback::events}, .grid = true}) == "a:X=1 b:Y=1");
}

TEST_CASE("a grid is not mistaken for rows, nor the other way round", "[grid]") {
  for (const std::string corner : {"", "user", "who", "movie"}) {
    CHECK_THAT(reading(corner + ",X,Y\na,5,1\nb,3,2\n"), refused_at(1, "--grid"));
  }
  CHECK_THAT(reading("id,1,2\na,5,3\nb,4,1\n"), refused_at(1, "--grid"));
  CHECK_THAT(reading("a,5,3\nb,4,1\n", {.grid = true}), refused_at(1, "--header"));
  CHECK(reading("a,5,3\nb,4,1\n", {.grid = true, .header = true}) == "b:3=1 b:5=4");
  CHECK(reading("movie,user,mark\n1,5,1\n2,3,2\n") == "3:2=2 5:1=1");
  CHECK_THAT(reading("user,item,rating\n1,2,3\n", {.grid = true}), refused_at(1, "no grid"));
  CHECK_THAT(reading("Movie,a,b\nX,5,1\n", {.grid = true}), refused_at(1, "transpose"));
  CHECK_THAT(reading(",X,Y\na,5,good\n", {.grid = true}), refused_at(2, R"(column 3 ("Y"))"));
  CHECK_THAT(reading(",X,Y\na,5,1\nb,5\nc,1,1\n", {.grid = true}), refused_at(3, "expected 3"));
  CHECK_THROWS_AS(reading(",X\na,1\n", {.columns = "1,2", .grid = true}), InvalidArgument);
}

TEST_CASE("a grid's totals are no ratings", "[grid]") {
  const std::string text = ",X,Average\na,5,5\nTotal,5,\n";
  CHECK_THAT(reading(text, {.grid = true}), refused_at(2, R"("Average" seems to sum up)"));
  const Dataset data = dataset_of(text, {.missing = Missing::skip, .grid = true});
  CHECK(entries(data) == "a:X=5");
  CHECK(data.source().skipped() == 2);
  CHECK(reading(text, {.missing = Missing::keep, .grid = true}) == "a:X=5 a:Average=5 Total:X=5");
}

}  // namespace nearkin::test

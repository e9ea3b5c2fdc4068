#include "nearkin/io/layout.hpp"

#include <sstream>
#include <string>
#include <vector>

#include "io/reading.hpp"

namespace nearkin::test {

TEST_CASE("one table reads the same however it was saved", "[layout]") {
  const std::vector<std::string> forms{
      "user,item,rating\nal,Up,5\nal,Big Fish,0\nbo,Up,3.5\n",
      "al,Up,5\nal,Big Fish,0\nbo,Up,3.5",
      "\xEF\xBB\xBFuser,item,rating\r\nal,Up,5\r\nal,Big Fish,0\r\nbo,Up,3.5\r\n",
      "\xEF\xBB\xBF\"al\",Up,5\ral,Big Fish,0\rbo,Up,3.5\r",
      "user;item;rating\nal;Up;5\nal;Big Fish;0\nbo;Up;3,5\n",
      "al;Up;5,0\nal;Big Fish;0,0\nbo;Up;3,5\n",
      "sep=;\nNutzer;Werk;Note\nal;Up;5\nal;Big Fish;0\nbo;Up;3,5\n",
      "al\tUp\t5\nal\tBig Fish\t0\nbo\tUp\t3.5\n",
      "# item user rating\nUp al 5\n\"Big Fish\" al 0\nUp bo 3.5\n",
      "# a user and an item a row\nal Up 5\nal \"Big Fish\" 0\nbo Up 3.5\n",
      "| user | item | rating |\n|---|---|--:|\n| al | Up | 5 |\n|al|Big Fish|0|\n|bo|Up|3.5|\n",
      "\"user\" \"item\" \"rating\"\n\"1\" al Up 5\n\"2\" al \"Big Fish\" 0\n\"3\" bo Up 3.5\n",
      "al,Up,5,20240305\nal,Big Fish,0,20240306\nbo,Up,3.5,20240305\n",
      "al|Up|5\nal|Big Fish|0\nbo|Up|3.5\n",
      "al::Up::5::978300760\nal::Big Fish::0::978300761\nbo::Up::3.5::978300762\n",
      "  al  Up          5\n  al  \"Big Fish\"  0\n  bo  Up          3.5 \n",
      "user, item, rating\nal, Up, 5\nal , Big Fish , 0\nbo,\xC2\xA0Up, 3.5\n",
      "\"user\",\"item\",\"rating\"\n\"al\",\"Up\",\"5\"\nal,\"Big Fish\",0\nbo,Up,\"3,5\"\n",
      "Stars,Film Title,Customer ID\n5,Up,al\n0,Big Fish,al\n3.5,Up,bo\n",
      ",user,item,rating\n0,al,Up,5\n1,al,Big Fish,0\n2,bo,Up,3.5\n",
      "\nuser,item,rating,,\nal,Up,5,,\n,,,,\n \nal,Big Fish,0,,\nbo,Up,3.5\n\n",
      "Our films, in May\n# by hand\n\nuser,item,rating\nal,Up,5\nal,Big Fish,0\nbo,Up,3.5\n",
      "user,item,text,rating\nal,Up,\"a,\n\"\"b\"\"\",5\nal,Big Fish,,0\nbo,Up,7\" disc,3.5\n",
      "user,item,rating\nal,Up,5\n\xEF\xBB\xBFuser,item,rating\nal,Big Fish,0\nbo,Up,3.5\n",
      "user_id:token\titem_id:token\trating:float\nal\tUp\t5e0\nal\tBig Fish\t-0\nbo\tUp\t+3.50\n",
  };
  for (const std::string& form : forms) {
    CAPTURE(form);
    CHECK(reading(form) == "al:Up=5 al:Big Fish=0 bo:Up=3.5");
  }
}

TEST_CASE("the report says how a file was understood", "[layout]") {
  const FileReport expected{.name = "input",
                            .separator = ";",
                            .header_line = 2,
                            .first_line = 4,
                            .decimal_comma = true,
                            .user = {2, "User"},
                            .item = {1, "SKU"},
                            .rating = {4, "Score"},
                            .time = {5, "Date"},
                            .unused = {{3, "Price"}},
                            .missing_ids = 1,
                            .missing_ratings = 1,
                            .repeated_headers = 1};
  const std::string header = "SKU;User;Price;Score;Date\n";
  const std::string text =
      "Export\n" + header + "\nX;a;9;4,5;2024-03-05\n" + header + "X;;9;4;\nY;a;9;;\n";
  CHECK((dataset_of(text, {.missing = Missing::skip}).source() == expected));
}

TEST_CASE("columns are chosen by name or number", "[layout]") {
  const std::string text = "a,b,Net c,d\n1,2,3,4\n";
  CHECK(reading(text, {.columns = "2,1,4"}) == "2:1=4");
  CHECK(reading(text, {.columns = "D,a,net_c"}) == "4:1=3");
  const Records<> events = records_of(text, {.columns = "a,b,,d"});
  CHECK(events.merging.feedback == Feedback::events);
  CHECK(events.rows.time.at(0) == 4'000'000);
  CHECK_THAT(reading(text, {.columns = "a,z"}), says(R"(no column "z"; it has column 1 ("a"))"));
  CHECK_THAT(reading(text, {.columns = "1,5"}), says(R"(no column "5")"));
  CHECK_THAT(reading(text, {.columns = "0,1"}), says(R"(no column "0")"));
  for (const char* const columns : {"a", ",b", "a,a", "1,2,3,4,5", "\"a,b"}) {
    CHECK_THROWS_AS(reading(text, {.columns = columns}), InvalidArgument);
  }
}

TEST_CASE("a file without ratings holds events", "[layout]") {
  for (const char* const text : {"a X\na X\nb Y\n", "user,item\na,X\na,X\nb,Y\n",
                                 "user,item,date\na,X,2024-01-02\na,X,\nb,Y,2024-01-02\n"}) {
    const Dataset data = dataset_of(text);
    CHECK(entries(data) == "a:X=1 b:Y=1");
    CHECK(data.ratings().feedback() == Feedback::events);
    CHECK(data.report().repeats == 1);
  }
  CHECK(reading("user,item\n----,----\na,X\n") == "a:X=1");
  CHECK(reading("a,X,20240305\n") == "a:X=1");
  CHECK(reading("user,item,position\na,X,0\n", as_events) == "a:X=1");
  CHECK(reading("user,item,price,qty\na,X,9,1\na,X,9,5\n", as_events) == "a:X=6");
  CHECK(reading("user,item,price\na,X,9\n", as_events) == "a:X=1");
}

TEST_CASE("a layout that reads two ways is refused with the way out", "[layout]") {
  CHECK_THAT(reading("1 1 3 2\n1 2 3 5\n"), refused_at(1, "column 3, column 4; set --columns"));
  CHECK_THAT(reading("user,item,price\na,X,9\n"), refused_at(1, "--implicit"));
  CHECK_THAT(reading("user,item,event_type\na,X,2\n"), refused_at(1, "--implicit"));
  CHECK_THAT(reading("user,item,rating\n1,9,4,5\n2,9,3,5\n"), refused_at(2, "has 4 fields"));
  CHECK_THAT(reading("user_id,customer_id,item\na,b,X\n"), refused_at(1, "--columns"));
  CHECK_THAT(reading("p,q,r,rating\na,b,X,1\n"), refused_at(1, "--columns"));
  CHECK_THAT(reading("a,b;c\nd,e;f\n"), says("--separator"));
  CHECK(reading("a,b;c\n", {.separator = ";"}) == "a,b:c=1");
  CHECK_THAT(reading("a~X~1\n"), refused_at(1, "--separator"));
  CHECK(reading("a~X~1\n", {.separator = "~"}) == "a:X=1");
  CHECK_THROWS_AS(reading("a,X\n", {.separator = "ab"}), InvalidArgument);
}

TEST_CASE("a header is never taken for a row, nor rows for a title", "[layout]") {
  const std::string numbered = "0,1,2\n7,8,5\n";
  CHECK_THAT(reading(numbered), refused_at(1, "--header"));
  CHECK(reading(numbered, {.header = true}) == "7:8=5");
  CHECK(reading(numbered, {.header = false}) == "0:1=2 7:8=5");
  CHECK(reading("0,1,2\n0,2,5\n") == "0:1=2 0:2=5");

  const std::string late = "a,X\nb,X\nc,X\nuser,item\nd,X\n";
  CHECK_THAT(reading(late), refused_at(4, "looks like a header"));
  CHECK(dataset_of(late, {.header = false}).ratings().size() == 5);
  CHECK_THAT(reading("Year,2024\nuser,item\nd,X\n"), refused_at(2, "looks like a header"));
  CHECK(reading("Clicks, in May\nuser,item\nd,X\n") == "d:X=1");
}

TEST_CASE("other formats are named", "[layout]") {
  using namespace std::string_literals;
  CHECK_THAT(reading("\xFF\xFEu\0,\0i\0"s), says("UTF-16"));
  CHECK_THAT(reading("u\0,\0i\0"s), says("UTF-16"));
  CHECK_THAT(reading("\x1F\x8B\x08"), says("zcat"));
  CHECK_THAT(reading("PK\x03\x04"), says("xlsx"));
  CHECK_THAT(reading(R"({"user":1,"item":2})"), says("JSON"));
  CHECK_THAT(reading(std::string{detail::archive_magic}), says("saved model"));
}

TEST_CASE("pairs need no rating and keep their order", "[layout]") {
  std::istringstream text{"user,item,rating\nb,X,\na,Y\nb,X,good\n"};
  const Records<> pairs = read_pairs(text);
  CHECK(pairs.rows.user == detail::Buffer<Index>{1, 0, 1});
  CHECK(pairs.rows.item == detail::Buffer<Index>{0, 1, 0});
}

}  // namespace nearkin::test

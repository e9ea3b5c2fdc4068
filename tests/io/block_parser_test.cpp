#include "nearkin/io/block_parser.hpp"

#include <clocale>
#include <cstdlib>
#include <locale>
#include <random>
#include <string>

#include "io/reading.hpp"

namespace nearkin::test {

TEST_CASE("ids are bytes", "[fields]") {
  CHECK(reading("007,X,1\n7,X,2\n7.0,X,3\n") == "7:X=2 007:X=1 7.0:X=3");
  CHECK(dataset_of("7,1\n4000000000,1\n").ratings().users() == 2);
  CHECK(dataset_of("12345678901234567890,1\n12345678901234567891,1\n").users().size() == 2);
  CHECK(reading("a,Am\xE9lie,1\nA,\" b \",2\n") == "A: b =2 a:Am\xE9lie=1");
  CHECK(reading("a,\"Weird Al\" live,1\nb,\"x, \"\"y\"\"\",2\n") ==
        R"(a:"Weird Al" live=1 b:x, "y"=2)");
  CHECK(reading("a::Alien: 3::1\nb::X:Y::2\n") == "a:Alien: 3=1 b:X:Y=2");
}

TEST_CASE("a missing id never becomes one giant user", "[fields]") {
  const std::string text = "user,item\na,X\nNA,X\n,Y\nb,NULL\nNaN,X\n\\N,X\n\"NA\",Z\n";
  CHECK_THAT(reading(text), refused_at(3, "in 5 rows, of which this is the first; set --missing"));
  const Dataset skipped = dataset_of(text, {.missing = Missing::skip});
  CHECK(entries(skipped) == "a:X=1 NA:Z=1");
  CHECK(skipped.source().missing_ids == 5);
  CHECK(dataset_of(text, {.missing = Missing::keep}).ratings().size() == 7);
  CHECK_THAT(reading("user,item\nNan,X\nnan,X\nnull,X\n#N/A,X\n<NA>,X\n"), refused_at(3, "4 rows"));
  CHECK_THAT(reading("user,item\nNA,X\n", {.missing = Missing::skip}), says("1 were skipped"));
}

TEST_CASE("ids that a spreadsheet rounded do not merge in silence", "[fields]") {
  const std::string text = "user,isbn\na,1e+05\na,9.78031E+12\n";
  CHECK_THAT(reading(text), refused_at(3, "a spreadsheet has rounded"));
  CHECK(reading(text, {.missing = Missing::skip}) == "a:1e+05=1");
  CHECK(reading(text, {.missing = Missing::keep}) == "a:1e+05=1 a:9.78031E+12=1");
}

TEST_CASE("a missing rating is never a zero", "[fields]") {
  const std::string text = "user,item,rating\na,X,1\na,Y,\na,Z,nan\n";
  CHECK_THAT(reading(text), refused_at(3, "the rating is missing"));
  CHECK_THAT(reading(text, {.missing = Missing::keep}), refused_at(3, "the rating is missing"));
  CHECK(reading(text, {.missing = Missing::skip}) == "a:X=1");
}

TEST_CASE("a broken row is refused with its line", "[fields]") {
  const auto with_row = [](const std::string& row) {
    return reading("user,item,rating,text\na,X,1,\"two\r\nlines\"\n\n" + row +
                   "\nc,X,1,\nd,X,1,\n");
  };
  CHECK_THAT(with_row("b"), refused_at(5, "has 1 field; expected 4"));
  CHECK_THAT(with_row("b,X, Y,1,so"), refused_at(5, "needs quotes"));
  CHECK_THAT(with_row("b,\"X,1,"), refused_at(5, "never closed"));
  CHECK_THAT(with_row("b,\"X,1,\nb,Y\",1,"), refused_at(5, "holds a line break"));
  for (const std::string rating : {"good", "inf", "4x", "1.2.3", "--1", "0x10", "1e", "4 5"}) {
    CHECK_THAT(with_row("b,X," + rating + ","),
               refused_at(5, '"' + rating + "\"; expected a finite"));
  }
  CHECK_THAT(with_row("b,X,1e999,"), refused_at(5, "expected a number between"));
  CHECK_THAT(with_row("b,X,\x1B[2J,"), refused_at(5, "\\x1b[2J"));
  CHECK(reading(" \n\n") == "refused: input is empty");
  CHECK_THAT(reading("user,item,rating\n"), refused_at(1, "no rows"));
}

TEST_CASE("a mark before three digits is settled by the file or an option", "[fields]") {
  CHECK_THAT(reading("a;X;2\na;Y;1,234\n"), refused_at(2, "--decimal"));
  CHECK_THAT(reading("a;X;2\na;Y;1.234\n"), refused_at(2, "--decimal"));
  CHECK_THAT(reading("a\tX\t2,5\na\tY\t1.234\n"), refused_at(2, "--decimal"));
  CHECK(reading("a;Y;1,234\na;Z;2,5\n") == "a:Y=1.234 a:Z=2.5");
  CHECK(reading("a;Y;1.234\na;Z;2.5\n") == "a:Y=1.234 a:Z=2.5");
  CHECK(reading("a,Y,1.234\n") == "a:Y=1.234");
  CHECK(reading("a;Y;1,234\n", {.decimal = Decimal::point}) == "a:Y=1234");
  CHECK(reading("a;Y;1.234\n", {.decimal = Decimal::comma}) == "a:Y=1234");
  CHECK_THAT(reading("a;Y;1.5\n", {.decimal = Decimal::comma}), refused_at(1, "1.5"));
  CHECK(reading("a;X;1.234,5\na;Y;1 234\na;Z;\xE2\x88\x92,5\n") == "a:X=1234.5 a:Y=1234 a:Z=-0.5");
}

TEST_CASE("ratings agree with strtod", "[fields]") {
  std::mt19937 random{3};
  std::string text;
  detail::Buffer<float> expected;
  for (int row = 0; row < 2000; ++row) {
    const std::string number = detail::concat(row % 3 == 0 ? "-" : "", random() % 100, '.',
                                              random() >> (row % 32), row % 7 == 0 ? "e-3" : "");
    text += "1,1," + number + '\n';
    expected.push_back(static_cast<float>(std::strtod(number.c_str(), nullptr)));
  }
  CHECK((records_of(text).rows.value == expected));
}

// NOLINTBEGIN(concurrency-mt-unsafe)
TEST_CASE("a German locale changes nothing", "[fields]") {
  struct GermanMarks : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
    char do_thousands_sep() const override { return '.'; }
    std::string do_grouping() const override { return "\3"; }
  };
  const std::locale old = std::locale::global({std::locale::classic(), new GermanMarks});
  // The C library follows too where that locale is installed.
  static_cast<void>(std::setlocale(LC_ALL, "de_DE.UTF-8"));
  const std::string read = reading("USER,ITEM,RATING\na,X,4.5\na,Y,1234.125\n");
  const std::string refusal = reading("a,X,1\n" + std::string(1233, '\n') + "b,X,x\n");
  std::locale::global(old);
  CHECK(read == "a:X=4.5 a:Y=1234.125");
  CHECK_THAT(refusal, says("line 1235"));
}
// NOLINTEND(concurrency-mt-unsafe)

}  // namespace nearkin::test

#include "nearkin/io/titles.hpp"

#include <sstream>
#include <string>
#include <vector>

#include "nearkin/io/id_list.hpp"
#include "support/catch.hpp"

namespace nearkin::test {
namespace {

using TitleTexts = std::vector<std::string>;

Titles titles_of(const std::string& text) {
  std::istringstream stream{text};
  return read_titles(stream);
}

TitleTexts ids_of(const std::string& text) {
  std::istringstream stream{text};
  return read_id_list(stream);
}

}  // namespace

TEST_CASE("titles come in any form that ratings do", "[titles]") {
  for (const char* const text : {
           "01,Up\n2,\"Fly, The\"\n",
           "movieId,title,genres\r\n01,Up,a|b\r\n2,\"Fly, The\",c|d\r\n",
           "01::Up::a|b\n2::Fly, The::c\n",
           "01|Up|1999||0|1\n2|Fly, The|1986||1|0\n",
           "Our films\n\nName;Year;ID\nUp;2009;01\nFly, The;1986;2\n",
           "Nr\tTitel\n01\tUp\n2\tFly, The\n",
       }) {
    CAPTURE(text);
    const Titles titles = titles_of(text);
    CHECK(titles.ids() == TitleTexts{"01", "2"});
    CHECK(titles.find("2") == "Fly, The");
    CHECK(titles.find("1").empty());
  }
  CHECK(titles_of("1 Big Fish\n2 Up\n3 It\n").find("1") == "Big Fish");
  CHECK(titles_of("1,\n1,Up\n1,Down\n").titles() == TitleTexts{"Up"});
}

TEST_CASE("a title is never cut short in silence", "[titles]") {
  CHECK_THROWS_WITH(titles_of("id,title\n1,Up\n2,Fly, The\n"), says("line 3"));
  CHECK_THROWS_WITH(titles_of("1,Fly, The\n2,Ring, The\n3,Up\n"), says("line 3"));
  CHECK_THROWS_WITH(titles_of("id,title\n"), says("has no titles"));
}

TEST_CASE("an id list has one id a line", "[titles]") {
  CHECK(ids_of("\xEF\xBB\xBF"
               "007\r\n\r\n Fly, The \r\n\"a b\"") == TitleTexts{"007", "Fly, The", "a b"});
  CHECK(ids_of("17,,\n\"Fly, The\",,\n,,\n") == TitleTexts{"17", "Fly, The"});
  CHECK(ids_of("17;\n4,5;\n") == TitleTexts{"17", "4,5"});
  CHECK(ids_of("").empty());
  CHECK_THROWS_WITH(ids_of("a\n\"b\nc\n"), says("line 2"));
}

}  // namespace nearkin::test

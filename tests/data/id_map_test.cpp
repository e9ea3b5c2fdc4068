#include "nearkin/data/id_map.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <numeric>
#include <random>
#include <set>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "nearkin/data/id_order.hpp"
#include "support/catch.hpp"

namespace nearkin::test {

TEST_CASE("text ids are numbered by length and then bytes", "[id_map]") {
  const auto map = IdMap<>::of({"10", "9", "007", "7", "\xC3\xA9", "zz", "9", ""});
  CHECK(map.ids() == std::vector<std::string>{"", "7", "9", "10", "zz", "\xC3\xA9", "007"});
  CHECK(map.find("007") == 6);
  CHECK(map.find(std::string{"7"}) == 1);
  CHECK(map.find("") == 0);
  CHECK(map.find("07") == unknown);
  CHECK(IdMap<>{}.find("7") == unknown);
  STATIC_REQUIRE(!std::is_convertible_v<int, TextId>);
  STATIC_REQUIRE(!std::is_convertible_v<std::nullptr_t, TextId>);
}

TEST_CASE("integer ids are numbered by value and never wrap", "[id_map]") {
  const auto map = IdMap<std::int16_t>::of({10, -3, 0, 9});
  CHECK(map.ids() == std::vector<std::int16_t>{-3, 0, 9, 10});
  CHECK(map.find(0) == 1);
  CHECK(map.find(65536 + 9) == unknown);
  CHECK(IdMap<unsigned>::of({4'294'967'295U}).find(-1) == unknown);
}

TEST_CASE("stored ids must be distinct and in order", "[id_map]") {
  using Texts = std::vector<std::string>;
  CHECK_THROWS_WITH(IdMap<>(Texts{"10", "9"}), says(R"("9" at index 1)"));
  CHECK_THROWS_AS(IdMap<>(Texts{"a", "a"}), DataError);
  CHECK_THROWS_AS(IdMap<int>(std::vector{1, -1}), DataError);
}

TEST_CASE("ids that differ in any one byte, or in length, stay distinct", "[id_map]") {
  std::set<std::pair<std::size_t, std::string>> expected;
  for (const std::size_t size : {1U, 2U, 3U, 4U, 5U, 7U, 8U, 9U, 20U, 254U, 255U, 256U}) {
    for (const char fill : {'\0', '1', '\xFF'}) {
      expected.emplace(size, std::string(size, fill));
      for (std::size_t at = 0; at < size; ++at) {
        expected.emplace(size, std::string(size, fill).replace(at, 1, "2"));
      }
    }
  }
  std::vector<std::string> ordered;
  ordered.reserve(expected.size());
  for (const auto& [size, id] : expected) ordered.push_back(id);
  std::vector<std::string> shuffled = ordered;
  std::shuffle(shuffled.begin(), shuffled.end(), std::mt19937{1});

  detail::IdTable<std::string> table;
  for (int pass = 0; pass < 2; ++pass) {
    for (Index index = 0; index < shuffled.size(); ++index) {
      REQUIRE(table.add(shuffled[index]) == index);
    }
  }
  std::vector<Index> indices(shuffled.size());
  std::iota(indices.begin(), indices.end(), 0U);
  const IdMap<> map = detail::put_in_order(std::move(table), indices);
  CHECK(map.ids() == ordered);
  for (Index index = 0; index < shuffled.size(); ++index) {
    REQUIRE(map.find(shuffled[index]) == indices[index]);
    REQUIRE(map[indices[index]] == shuffled[index]);
  }
}

TEST_CASE("one map's ids are found in another", "[id_map]") {
  CHECK(IdMap<int>::of({1, 5, 7}).indices_in(IdMap<int>::of({0, 1, 7})) ==
        std::vector<Index>{1, unknown, 2});
}

TEST_CASE("a message shows text safely", "[id_map]") {
  CHECK(detail::quote("a\x1B[2J\n\xC2\x9B\xC3\xA9") == "\"a\\x1b[2J\\x0a\\xc2\\x9b\xC3\xA9\"");
  const std::string start(59, 'x');
  CHECK(detail::quote(start + "\xC3\xA9 and more") == '"' + start + "\xC3\xA9...\"");
}

}  // namespace nearkin::test

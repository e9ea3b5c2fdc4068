#include "nearkin/io/fields.hpp"

#include <random>
#include <string>
#include <string_view>

#include "support/catch.hpp"

namespace nearkin::test {
namespace {

std::string split_rows(std::string_view text, std::string_view separator) {
  std::string rows;
  for (detail::FieldReader reader{text, separator}; reader.next(); rows += '\n') {
    for (const detail::Field& field : reader.fields()) rows.append(field.text) += '/';
  }
  return rows;
}

}  // namespace

TEST_CASE("the short cut for plain rows splits as the full reader does", "[fields]") {
  std::mt19937 random{5};
  for (const std::string_view separator : {",", "\t", " ", "::", "|", ""}) {
    for (int trial = 0; trial < 2000; ++trial) {
      const std::string_view alphabet = trial % 2 == 0 ? "ab1:::,| \t\xC3" : "ab1";
      std::string row;
      for (auto parts = random() % 31; parts > 0; --parts) {
        row += random() % 3 == 0 ? separator : alphabet.substr(random() % alphabet.size(), 1);
      }
      row += trial % 3 == 0 ? "\r\n" : "\n";
      CAPTURE(row, separator);
      // Alone, a row is too near the end of the text for the short cut.
      const std::string padded = row + std::string(detail::PlainRow::window, '\n');
      REQUIRE(split_rows(padded, separator) == split_rows(row, separator));
    }
  }
  const std::string plain = "0123456789,0123456789,x\n" + std::string(64, ',');
  const detail::PlainRow row{plain.data(), ','};
  CHECK(row.size == 23);
  CHECK(row.separators == (1U << 10U | 1U << 21U));
}

}  // namespace nearkin::test

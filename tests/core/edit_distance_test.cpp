#include "nearkin/core/edit_distance.hpp"

#include "support/catch.hpp"

namespace nearkin::test {

TEST_CASE("Edit distance counts insertions and deletions") {
  // Each is the two lengths less twice the longest common subsequence.
  CHECK(edit_distance("abcde", "acfdeg") == 3);
  CHECK(edit_distance("kitten", "sitting") == 5);
  CHECK(edit_distance("sitting", "kitten") == 5);
  CHECK(edit_distance("ab", "ba") == 2);
  CHECK(edit_distance("same", "same") == 0);
  CHECK(edit_distance("", "abc") == 3);
  CHECK(edit_distance("abc", "") == 3);
  CHECK(edit_distance("", "") == 0);
}

TEST_CASE("Edit distance counts a UTF-8 sequence, or a stray byte, as one character") {
  CHECK(edit_distance("Amélie", "Amlie") == 1);
  CHECK(edit_distance("é", "è") == 2);
  CHECK(edit_distance("東京", "京") == 1);
  CHECK(edit_distance("Am\xE9lie", "Amlie") == 1);
  CHECK(edit_distance("\xE6\x9D", "") == 2);
  CHECK(edit_distance("\x80\x80", "\x80") == 1);
}

}  // namespace nearkin::test

// Any bytes must give data or one of our errors, and the same whatever the size of the blocks.

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <sstream>
#include <string>
#include <utility>

#include "nearkin/io/id_list.hpp"
#include "nearkin/io/read_ratings.hpp"
#include "nearkin/io/titles.hpp"
#include "support/entries.hpp"

namespace {

using namespace nearkin;

/// The first byte of an input chooses among these, from '0' on; the rest is the file.
const std::array<ReadOptions, 10> option_sets{{
    {},
    {.missing = Missing::skip},
    {.missing = Missing::keep, .grid = true},
    {.merging = {Feedback::events}, .missing = Missing::skip, .grid = true},
    {.merging = {Feedback::events, EventWeights::log, Repeats::sum, 3}, .missing = Missing::keep},
    {.columns = "2,1,4,3", .decimal = Decimal::comma, .dates = DateOrder::month_first},
    {.columns = "a,b,,t", .merging = {.repeats = Repeats::error}},
    {.separator = "::", .header = true, .decimal = Decimal::point},
    {.separator = "space", .header = false},
    {.limits = {.id_bytes = 5}},
}};

template <class Read>
std::string outcome_of(const std::string& text, Read read) {
  std::istringstream stream{text};
  try {
    return read(stream);
  } catch (const Error& error) {
    return error.what();
  }
}

std::string read_table(const std::string& text, const ReadOptions& options,
                       std::size_t block_bytes) {
  return outcome_of(text, [&](std::istream& stream) {
    detail::TextInput input{stream, options.name, options.limits.line_bytes, block_bytes};
    const Records<> records =
        detail::RecordsReader{std::move(input), options, false}.read({.threads = 1});
    std::string shown = test::entries(Dataset{records, {.threads = 1}});
    for (const Time time : records.rows.time) shown += detail::concat(' ', time);
    return shown + detail::concat(' ', records.source.skipped());
  });
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  if (size == 0) return 0;
  const std::size_t choice = static_cast<std::uint8_t>(data[0] - '0');
  const ReadOptions& options = option_sets[choice % option_sets.size()];
  const std::string text(data + 1, data + size);
  if (read_table(text, options, text.size() + 2) != read_table(text, options, 1 + size % 23)) {
    std::abort();
  }
  outcome_of(text, [&](std::istream& stream) {
    if (size % 3 == 0) return detail::concat(read_titles(stream, options).size());
    if (size % 3 == 1) return detail::concat(read_id_list(stream, options).size());
    return detail::concat(read_pairs(stream, options, {.threads = 1}).rows.size());
  });
  return 0;
}

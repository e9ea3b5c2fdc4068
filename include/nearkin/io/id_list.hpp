#pragma once

#include <string>
#include <vector>

#include "nearkin/io/read_options.hpp"
#include "nearkin/io/text_source.hpp"

namespace nearkin {

/// Reads one id a line, in order. Blanks and quotes around an id are dropped, as in a ratings
/// file, and so are empty lines; an empty file is an empty list.
[[nodiscard]] inline std::vector<std::string> read_id_list(const TextSource& from,
                                                           const ReadOptions& options = {}) {
  detail::TextInput input = from.open(options);
  std::vector<std::string> ids;
  detail::for_each_row(input, "", options.limits.line_bytes, 0,
                       [&](const detail::FieldReader& reader) {
                         detail::require_one_line(reader.fields()[0].text, "id", reader.line());
                         ids.emplace_back(reader.fields()[0].text);
                       });
  return ids;
}

}  // namespace nearkin

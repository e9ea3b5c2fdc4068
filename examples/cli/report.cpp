#include "report.hpp"

#include <algorithm>
#include <string>
#include <vector>

#include "table.hpp"

namespace nearkin::cli {
namespace {

/// The cell refers to `value`.
Cell cell_of_json(const Json& value) {
  if (value.is_string()) return std::string_view{value.get_ref<const std::string&>()};
  if (value.is_boolean()) return std::string_view{value.get<bool>() ? "true" : "false"};
  if (value.is_number_integer()) return value.get<std::int64_t>();
  return value.is_number() ? Cell{value.get<double>()} : Cell{};
}

/// `dump` refuses or alters text that is not UTF-8, so strings are written here.
// NOLINTNEXTLINE(misc-no-recursion)
void append_tree(std::string& out, const Json& value, const std::string& indent) {
  if (value.is_string()) {
    append_json(out, value.get_ref<const std::string&>());
    return;
  }
  if (!value.is_structured() || value.empty()) {
    out += value.dump();
    return;
  }
  char before = value.is_object() ? '{' : '[';
  for (const auto& member : value.items()) {
    out += std::exchange(before, ',') + indent + "  ";
    if (value.is_object()) out += '"' + member.key() + "\": ";
    append_tree(out, member.value(), indent + "  ");
  }
  out += indent + (value.is_object() ? '}' : ']');
}

}  // namespace

void print_report(const Json& report, Format format) {
  std::string out;
  if (format == Format::json) {
    append_tree(out, report, "\n");
    print(out + '\n');
    return;
  }
  const Json flat = report.flatten();
  std::vector<Heading> headings;
  std::vector<Cell> cells;
  std::size_t width = 0;
  for (const auto& member : flat.items()) {
    std::string name = member.key().substr(1);
    std::replace(name.begin(), name.end(), '/', '.');
    width = std::max(width, name.size());
    headings.push_back({name});
    cells.push_back(cell_of_json(member.value()));
  }
  if (format == Format::csv) {
    Table table{format, headings};
    table.row(cells);
    table.finish();
    return;
  }
  for (std::size_t at = 0; at < cells.size(); ++at) {
    if (std::holds_alternative<std::monostate>(cells[at])) continue;
    out += headings[at].name + std::string(width + 2 - headings[at].name.size(), ' ');
    append_cell(out, cells[at], format);
    out += '\n';
  }
  print(out);
}

}  // namespace nearkin::cli

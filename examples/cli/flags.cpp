#include "flags.hpp"

#include <sstream>

namespace nearkin::cli {
namespace {

class WrappingFormatter : public CLI::Formatter {
 public:
  std::string make_option(const CLI::Option* option, bool /*is_positional*/) const override {
    std::string form = option->get_option_text();
    std::string help = option->get_description();
    if (form.size() > longest_form) {
      std::replace(form.begin(), form.end(), '|', ' ');
      help += ". One of: " + std::exchange(form, "NAME");
    }
    std::string text = "  " + option->get_name(option->get_positional(), true) + ' ' + form;
    std::size_t column = text.size() < margin ? text.size() : width;
    std::istringstream words{help};
    for (std::string word; words >> word; column += word.size() + 1) {
      if (column + word.size() >= width) {
        text.erase(text.find_last_not_of(' ') + 1);
        text += '\n';
        column = 0;
      }
      if (column < margin) text.append(margin - std::exchange(column, margin), ' ');
      text += ' ' + word;
    }
    return text + '\n';
  }

 private:
  static constexpr std::size_t longest_form = 26;
  static constexpr std::size_t margin = 31;
  static constexpr std::size_t width = 100;
};

}  // namespace

std::shared_ptr<CLI::Formatter> help_formatter() {
  auto formatter = std::make_shared<WrappingFormatter>();
  formatter->column_width(14);
  formatter->label("SUBCOMMAND", "COMMAND");
  formatter->label("Positionals", "Argument");
  return formatter;
}

void Flags::add(const std::string& names, const std::string& form, const std::string& help,
                const Parse& parse) const {
  const std::string flag = names.substr(0, names.find(','));
  command_
      ->add_option_function<std::string>(
          names, [=](const std::string& text) { parse(flag, text); }, help)
      ->option_text(form)
      ->group(heading_);
}

void Flags::add_switch(const std::string& names, const std::string& help,
                       const std::function<void()>& set) const {
  command_->add_flag_callback(names, set, help)->disable_flag_override()->group(heading_);
}

void Flags::field(const RecipeField& field, Recipe& recipe) const {
  const std::string names = detail::concat(field.name == "k" ? "-k," : "", "--", field.name);
  const std::string help{field.help};
  if (field.form().empty()) {
    add_switch(names, help, [&] { field.set(recipe, "true"); });
  } else {
    add(names, field.form(), help,
        [&](const std::string&, const std::string& text) { field.set(recipe, text); });
  }
}

void add_output_flags(CLI::App& command, Options& options) {
  const Flags flags{command, "Output"};
  flags.add_switch("--json", "Print JSON", [&] { options.format = Format::json; });
  flags.add_switch("--csv", "Print CSV", [&] { options.format = Format::csv; });
  command.get_option("--json")->excludes("--csv");
  flags.text("--titles", "FILE", options.titles,
             "Each item's id and then its title. An item can then be asked for by its title");
  flags.toggle("-q,--quiet", options.quiet, "Print no notes and no progress on standard error");
  flags.toggle("-v,--verbose", options.verbose,
               "Print the recipe and the time of each step on standard error");
}

void add_input_flags(CLI::App& command, Options& options) {
  const Flags flags{command, "Input (worked out from the file, unless given)"};
  ReadOptions& read = options.read;
  MergeOptions& merging = read.merging;
  flags.text("--columns", "U,I[,R[,T]]", read.columns,
             "The user, item, rating and time, by name or by number from 1. U,I,,T has no rating");
  flags.add_switch("--implicit", "Rows are events, such as clicks or purchases, and not ratings",
                   [&] { merging.feedback = Feedback::events; });
  flags.choice("--weights", {"one", "raw", "log"}, EventWeights::one, merging.weights,
               "A pair of events weighs 1 (the default), its total, or ln(1 + total)");
  flags.choice("--repeats", {"last", "sum", "max", "mean", "error"}, Repeats::last, merging.repeats,
               "How the rows of one user and item merge: last by default, and sum for events");
  flags.choice("--missing", {"skip", "keep"}, Missing::skip, read.missing,
               "Leave out rows with an empty or NA id, or keep the text as an id");
  flags.count("--max-degree", merging.max_degree,
              "Leave out users and items with more entries than this");
  flags.text("--drop-users", "FILE", options.drop_users, "Leave out these users, one id a line");
  flags.toggle("--grid", read.grid, "The file has users down and items across");
  flags.text("--separator", "S", read.separator, "One character, ::, tab or space");
  flags.choice("--header", {"no", "yes"}, false, read.header, "Whether the first row is a header");
  flags.choice("--decimal", {"point", "comma"}, Decimal::point, read.decimal, "The decimal mark");
  flags.choice("--dates", {"day-first", "month-first"}, DateOrder::day_first, read.dates,
               "How to read 03/04/2024");
}

void add_recipe_flags(CLI::App& command, Options& options) {
  const Flags flags{command, "Recipe (whatever is left out suits the job and the data)"};
  flags.text("--recipe", "FILE", options.recipe_file,
             "Start from what fit, evaluate --json or tune --json printed, or from a saved model's "
             "recipe");
  for (const RecipeField& field : recipe_fields) flags.field(field, options.recipe);
}

void add_resource_flags(CLI::App& command, Options& options, bool fits) {
  const Flags flags{command, "Resources and limits"};
  flags.number<int>("--threads", "N", options.threads, "Every core by default");
  flags.choice("--simd", {"best", "avx512", "avx2", "portable"}, Simd::best, options.simd,
               "The vector instructions to use; results agree to rounding");
  if (fits) {
    flags.number<double>("--max-work", "X", options.limits.max_work,
                         "The most steps that a search for neighbors may take, such as 1e12");
    flags.number<double>("--max-bytes", "X", options.limits.max_bytes,
                         "The most memory that a model may take, such as 16e9");
  }
  const auto limit = [&](const std::string& flag, std::size_t& most, std::string_view what) {
    flags.number<std::size_t>(flag, "N", most, detail::concat(what, " (", most, ")"));
  };
  ReadLimits& limits = options.read.limits;
  limit("--max-rows", limits.rows, "The most rows in a file");
  limit("--max-ids", limits.ids, "The most users, and the most items");
  limit("--max-line-bytes", limits.line_bytes, "The longest row");
  limit("--max-id-bytes", limits.id_bytes, "The longest id");
}

}  // namespace nearkin::cli

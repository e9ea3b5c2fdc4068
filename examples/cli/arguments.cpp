#include <algorithm>
#include <initializer_list>
#include <string>
#include <vector>

#include "command_flags.hpp"
#include "console.hpp"

namespace nearkin::cli {
namespace {

void expect_usage(bool holds, const char* message) {
  if (!holds) throw InvalidArgument{message};
}

bool just_one(std::initializer_list<bool> given) {
  return std::count(given.begin(), given.end(), true) == 1;
}

void check_evaluate_usage(const Options& o) {
  expect_usage(just_one({!!o.test, !!o.folds, !!o.holdout, !!o.last, !!o.after}),
               "evaluate needs just one of --test FILE, --folds N, --holdout F, --last N and "
               "--after TIME");
  expect_usage(o.top || !(o.relevant || o.include_seen || o.fill),
               "--relevant, --include-seen and --fill are about lists; add --top N");
}

void check_usage(const Options& o) {
  switch (o.command) {
    case Command::info:
      break;
    case Command::predict:
      expect_usage(o.pairs ? !(o.user || o.item || o.ratings) : o.item && (o.user || o.ratings),
                   "predict needs --item with --user or --ratings; or else --pairs FILE");
      expect_usage(o.pairs || !o.pairs_columns, "--pairs-columns goes with --pairs");
      break;
    case Command::recommend:
      expect_usage(just_one({o.user || o.items || o.ratings, o.everyone}),
                   "recommend needs --user, --items or --ratings; or else --all");
      break;
    case Command::similar:
      expect_usage(just_one({!!o.item, !!o.user, o.everyone}),
                   "similar needs just one of --item, --user and --all");
      expect_usage(!o.of || o.everyone, "--of goes with --all");
      break;
    case Command::compare:
      expect_usage(just_one({!!o.users, !!o.items}), "compare needs --users A,B or --items A,B");
      break;
    case Command::fit:
      expect_usage(!!o.output, "fit needs -o MODEL, the file to save to");
      break;
    case Command::evaluate:
      check_evaluate_usage(o);
      break;
    case Command::tune:
      expect_usage(o.output || (!o.no_histories && o.jobs.empty()),
                   "--for and --no-histories go with -o MODEL");
      break;
  }
}

/// Refuses the first argument that `command` had no use for, and offers the nearest name.
void refuse_leftovers(const CLI::App& command) {
  std::vector<std::string> left = command.remaining();
  std::erase(left, "--");
  if (left.empty()) return;
  const std::string word = left[0].substr(0, left[0].find('='));
  std::vector<std::string> names;
  for (const CLI::App* each : command.get_subcommands({})) names.push_back(each->get_name());
  const bool is_top = !names.empty();
  for (const CLI::Option* option : command.get_options()) names.push_back(option->get_name());
  const auto nearest = std::min_element(names.begin(), names.end(), [&](auto& a, auto& b) {
    return edit_distance(word, a) < edit_distance(word, b);
  });
  if (is_top && word.starts_with('-')) {
    throw InvalidArgument{"the command comes first, before " + detail::quote(word)};
  }
  std::string message = detail::concat(is_top ? "there is no command " : command.get_name(),
                                       is_top ? "" : " does not take ", detail::quote(word), ". ");
  if (edit_distance(word, *nearest) <= word.size() / 3 + 1) {
    throw InvalidArgument{message + "Did you mean " + *nearest + '?'};
  }
  throw InvalidArgument{message + "See nearkin " + (is_top ? "" : command.get_name() + ' ') +
                        "--help"};
}

void add_command(CLI::App& app, const CommandHelp& help, Options& options) {
  CLI::App& command = *app.add_subcommand(help.name, help.summary)->group("Commands");
  command.footer(std::string{"Examples:\n"} + help.examples);
  command.preparse_callback([&](std::size_t) { options.command = help.command; });
  const bool takes_model = help.command != Command::fit && help.command != Command::tune;
  command
      .add_option(takes_model ? "SOURCE" : "RATINGS", options.source,
                  takes_model ? "A ratings file, - for standard input, or a saved model"
                              : "A ratings file, or - for standard input")
      ->required();
  help.add_flags({command, "Options"}, options);
  const bool fits = help.command != Command::info && help.command != Command::compare;
  add_output_flags(command, options);
  add_input_flags(command, options);
  if (fits) add_recipe_flags(command, options);
  add_resource_flags(command, options, fits);
}

}  // namespace

std::optional<Options> parse_arguments(int count, const char* const* arguments) {
  Options options;
  CLI::App app{"nearkin: recommendations, predicted ratings and similar items, from a ratings file",
               "nearkin"};
  app.formatter(help_formatter());
  app.set_help_flag("-h,--help", "Print this help");
  app.set_version_flag("--version", "nearkin " NEARKIN_VERSION, "Print the version");
  app.allow_extras();
  app.require_subcommand(0, 1);
  for (const CommandHelp& help : command_help()) add_command(app, help, options);
  app.footer(
      "A ratings file has a user, an item and perhaps a rating in each row. To start:\n"
      "  nearkin info ratings.csv\n"
      "  nearkin recommend ratings.csv --user ann\n"
      "  nearkin recommend --help\n\n"
      "The exit status is 0, 1 for bad data, or 2 for bad usage.");
  try {
    app.parse(count, arguments);
  } catch (const CLI::CallForVersion& version) {
    print(std::string{version.what()} + '\n');
    return {};
  } catch (const CLI::CallForHelp&) {
    print(app.help());
    return {};
  } catch (const CLI::ParseError& error) {
    throw InvalidArgument{error.what()};
  }
  refuse_leftovers(app);
  if (app.get_subcommands().empty()) {
    tell(app.help() + '\n');
    throw InvalidArgument{"name a command"};
  }
  refuse_leftovers(*app.get_subcommands().front());
  check_usage(options);
  return options;
}

}  // namespace nearkin::cli

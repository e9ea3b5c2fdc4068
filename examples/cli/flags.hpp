#pragma once

#include <CLI/CLI.hpp>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "nearkin/recommender/recipe_fields.hpp"
#include "options.hpp"

namespace nearkin::cli {

/// Adds flags to a command, under one heading of its help. Values are parsed as a recipe's are,
/// where CLI11 would take 010 for 8 and accept "nan".
class Flags {
 public:
  using Parse = std::function<void(const std::string& flag, const std::string& text)>;

  Flags(CLI::App& command, std::string heading)
      : command_{&command}, heading_{std::move(heading)} {}

  void add(const std::string& names, const std::string& form, const std::string& help,
           const Parse& parse) const;
  void add_switch(const std::string& names, const std::string& help,
                  const std::function<void()>& set) const;

  void field(const RecipeField& field, Recipe& recipe) const;

  void toggle(const std::string& names, bool& target, const std::string& help) const {
    add_switch(names, help, [&target] { target = true; });
  }

  template <class Target>
  void text(const std::string& names, const std::string& form, Target& target,
            const std::string& help) const {
    add(names, form, help,
        [&target](const std::string&, const std::string& text) { target = text; });
  }

  template <class Number, class Target>
  void number(const std::string& names, const std::string& form, Target& target,
              const std::string& help) const {
    add(names, form, help, [&target](const std::string& flag, const std::string& text) {
      target = detail::ValueText<Number>::parse(flag, text);
    });
  }

  /// At least 1, or "all".
  template <class Target>
  void count(const std::string& names, Target& target, const std::string& help) const {
    add(names, "N", help, [&target](const std::string& flag, const std::string& text) {
      const std::int64_t value = detail::CountText::parse(flag, text);
      detail::require(value >= 1, flag, value, "at least 1");
      target = value;
    });
  }

  /// `choices` name the values of `Value` in order, starting at `first`.
  template <class Value, class Target>
  void choice(const std::string& names, const std::vector<std::string_view>& choices, Value first,
              Target& target, const std::string& help) const {
    add(names, detail::join(choices, "|"), help,
        [&target, choices, first](const std::string& flag, const std::string& text) {
          target = static_cast<Value>(static_cast<std::size_t>(first) +
                                      detail::find_name(flag, text, choices));
        });
  }

 private:
  CLI::App* command_;
  std::string heading_;
};

// The groups that several commands share.
void add_output_flags(CLI::App& command, Options& options);
void add_input_flags(CLI::App& command, Options& options);
void add_recipe_flags(CLI::App& command, Options& options);
void add_resource_flags(CLI::App& command, Options& options, bool fits);

/// Lays out `--help` within 100 columns.
[[nodiscard]] std::shared_ptr<CLI::Formatter> help_formatter();

}  // namespace nearkin::cli

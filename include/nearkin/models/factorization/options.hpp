#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "nearkin/core/error.hpp"
#include "nearkin/core/execution.hpp"
#include "nearkin/core/numbers.hpp"
#include "nearkin/data/ratings.hpp"

namespace nearkin {

enum class Solver : std::uint8_t {
  sgd,  ///< Stochastic gradient descent.
  als,  ///< Alternating least squares.
};

[[nodiscard]] constexpr std::string_view name(Solver solver) {
  return solver == Solver::sgd ? "sgd" : "als";
}

/// What is unset takes the solver's default. The learning rate and the penalties apply to ratings
/// divided by their standard deviation, so that one setting suits any scale.
struct FactorizationOptions {
  Solver solver = Solver::sgd;
  std::optional<std::int64_t> factors{};
  /// Passes over the ratings.
  std::optional<std::int64_t> epochs{};
  /// A user or an item with n ratings pays (reg · n + ridge) · |factors|². One must be positive.
  std::optional<double> reg{};
  std::optional<double> ridge{};
  /// For SGD only: the first epoch's. It falls in equal steps, to 1 / epochs of this in the last.
  std::optional<double> learning_rate{};
  /// For the biases; see `BiasOptions`.
  std::optional<double> reg_user{};
  std::optional<double> reg_item{};
  std::uint64_t seed = 0;
  /// Predictions are clipped to it; by default, to the lowest and highest rating.
  std::optional<Scale> scale{};
  /// A fit that needs more memory than this throws `LimitExceeded` before it starts.
  std::size_t max_bytes = std::size_t{8} << 30U;
  Execution execution{};
};

/// The options that a fit used, with the defaults filled in.
struct FactorizationSettings {
  Solver solver = Solver::sgd;
  std::int64_t factors = 0;
  std::int64_t epochs = 0;
  double reg = 0;
  double ridge = 0;
  /// 0 for ALS.
  double learning_rate = 0;
  std::uint64_t seed = 0;

  /// Throws `InvalidArgument` for an option that cannot be used.
  [[nodiscard]] static FactorizationSettings of(const FactorizationOptions& options) {
    const bool is_sgd = options.solver == Solver::sgd;
    // Chosen on validation splits of five data sets. SGD needs less penalty, as it stops early.
    const FactorizationSettings settings{
        .solver = options.solver,
        .factors = options.factors.value_or(is_sgd ? 64 : 32),
        .epochs = options.epochs.value_or(is_sgd ? 20 : 10),
        .reg = options.reg.value_or(is_sgd ? 0.04 : 0.03),
        .ridge = options.ridge.value_or(is_sgd ? 4 : 8),
        .learning_rate = options.learning_rate.value_or(is_sgd ? 0.045 : 0),
        .seed = options.seed};
    settings.check();
    return settings;
  }

  void check() const {
    detail::require(factors >= 1 && factors <= 1024, "factors", factors, "1 to 1024");
    detail::require(epochs >= 1 && epochs <= 1'000'000, "epochs", epochs, "1 to 1000000");
    check_penalty("reg", reg);
    check_penalty("ridge", ridge);
    detail::require(reg + ridge > 0, "reg + ridge", reg + ridge,
                    "above 0, or a user with few ratings has no single best fit");
    if (solver == Solver::sgd) {
      detail::require(detail::is_finite(learning_rate) && learning_rate > 0 && learning_rate <= 1,
                      "learning_rate", learning_rate, "a number above 0, and at most 1");
    } else {
      detail::require(learning_rate == 0, "learning_rate", learning_rate, "none, as als has none");
    }
  }

  bool operator==(const FactorizationSettings&) const = default;

 private:
  static void check_penalty(std::string_view option, double value) {
    detail::require(detail::is_finite(value) && value >= 0 && value <= 1e9, option, value,
                    "a number from 0 to 1e9");
  }
};

}  // namespace nearkin

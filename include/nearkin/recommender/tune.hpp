#pragma once

#include <cstdint>
#include <functional>

#include "nearkin/recommender/tune_plan.hpp"

namespace nearkin {
namespace detail {

/// Fills in the list length, and throws `InvalidArgument` for options that cannot be used.
[[nodiscard]] inline TuneOptions checked(TuneOptions options, Feedback feedback) {
  constexpr std::int64_t usual_top = 10;
  if (!options.top && feedback == Feedback::events) options.top = usual_top;
  require(options.top.value_or(1) >= 1, "top", options.top.value_or(1), "1 or more");
  require(options.top || !options.relevant, "relevant", "set", "none, unless top asks for lists");
  require_at_least("seconds", options.seconds.value_or(0), 0);
  return options;
}

}  // namespace detail

/// Compares recipes on a hold-out of `ratings`, and improves the best of them. The fields that
/// `fixed` names stay as they are, and recipes with no use for one are left out; its seed picks
/// the hold-out. Without a time budget, the results are the same on any number of threads.
///
/// A recipe that fails is listed in `skipped`. If all do, the first error is thrown.
[[nodiscard]] inline Tuning tune(const Ratings& ratings, const Recipe& fixed = {},
                                 const TuneOptions& options = {}) {
  const detail::Stopwatch clock;
  Tuning result;
  std::function<bool()> goes_on = [] { return true; };
  TuneOptions inner = detail::checked(options, ratings.feedback());
  inner.execution.progress = [&](const Progress& /*part*/) { return goes_on(); };
  detail::Validation validation{ratings, inner, fixed.seed.value_or(0)};
  detail::Trials trials{validation, fixed};
  const detail::TunePlan plan{validation, trials, fixed, result.curves};

  Progress progress{"tuning", 0, plan.steps().size()};
  const auto report = [&] {
    return !options.execution.progress || options.execution.progress(progress);
  };
  goes_on = [&] {
    if (!report()) return false;
    result.out_of_time = options.seconds && trials.size() > 0 && clock.seconds() > *options.seconds;
    return !result.out_of_time;
  };
  try {
    for (; progress.done < progress.total; ++progress.done) plan.steps()[progress.done]();
  } catch (const Cancelled&) {
    if (!result.out_of_time) throw;
  }
  progress.done = progress.total;
  if (!report()) throw Cancelled{"cancelled while tuning"};
  trials.require_one();

  result.job = validation.job();
  result.metric = inner.top ? "ndcg" : "rmse";
  result.top = inner.top.value_or(0);
  result.trials = trials.leaders();
  result.skipped = trials.skipped();
  result.tested = validation.size();
  result.tried = trials.size();
  return result;
}

}  // namespace nearkin

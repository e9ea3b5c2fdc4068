#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <numeric>
#include <span>
#include <utility>
#include <vector>

#include "nearkin/models/factorization/als.hpp"
#include "nearkin/models/factorization/sgd.hpp"
#include "nearkin/models/promising_order.hpp"
#include "nearkin/models/queries.hpp"

namespace nearkin {

/// Predicts μ + b_u + b_i + p_u · q_i in O(factors), and recommends the items with the highest
/// unclipped prediction in O(items · factors) at worst. A visitor is folded in at each query, by
/// the ridge regression that ALS solves for a user. With an unknown user or item, the answer is the
/// baseline.
class MatrixFactorization : public detail::RatingQueries<MatrixFactorization> {
 public:
  struct State {
    Catalog catalog;
    Factors factors;
  };

  /// An epoch costs O(ratings · factors) by SGD, and O(ratings · factors² + (users + items) ·
  /// factors³) by ALS. Throws `DataError` if the fit diverges.
  explicit MatrixFactorization(const Ratings& ratings, const FactorizationOptions& options = {})
      : state_{fit(ratings, options)} {}
  /// Restores a saved model. Throws `DataError` if its parts do not agree.
  explicit MatrixFactorization(State state) : state_{std::move(state)} { check_state(); }

  [[nodiscard]] const State& state() const { return state_; }
  [[nodiscard]] const Catalog& catalog() const { return state_.catalog; }
  [[nodiscard]] const Factors& factors() const { return state_.factors; }

  /// The users, or items, whose factors have the highest positive cosine with this one's, best
  /// first. Empty for one that is `unknown` or has no rating. Costs O(rows · factors).
  [[nodiscard]] std::vector<Similar> similar(Axis axis, std::int64_t index,
                                             const ListOptions& options = {}) const {
    const SparseRows& rows = catalog().ratings.by(axis);
    const Index source = detail::checked_or_unknown(index, rows.rows(), noun(axis));
    const detail::ScratchLease scratch{pool(), options.workspace};
    const detail::ListFilter filter{options, {}, rows.rows(), *scratch};
    if (source == unknown) return {};
    std::vector<detail::RankKey> keys = cosines(axis, source);
    std::make_heap(keys.begin(), keys.end());
    std::vector<Similar> list;
    for (; !keys.empty() && std::cmp_less(list.size(), options.n); keys.pop_back()) {
      std::pop_heap(keys.begin(), keys.end());
      const Index target = detail::key_index(keys.back());
      if (!filter.admits(target)) continue;
      list.push_back({target, detail::key_score(keys.back()), overlap(rows[source], rows[target])});
    }
    return list;
  }

 private:
  friend ListQueries;
  friend RatingQueries;

  /// A user's side of every prediction: μ + b_u and p_u, as stored or folded in.
  struct Taste {
    double level;
    const float* factors;
  };

  static State fit(const Ratings& ratings, const FactorizationOptions& options) {
    const FactorizationSettings settings = FactorizationSettings::of(options);
    if (ratings.feedback() == Feedback::events) {
      throw InvalidArgument{
          detail::concat(name(settings.solver), " needs ratings, and these are events; use ease")};
    }
    require_room(ratings, settings, options.max_bytes);
    State state{Catalog::of(ratings, options.scale),
                detail::initial_factors(
                    ratings, settings,
                    fit_biases(ratings, {options.reg_user, options.reg_item}, options.execution))};
    if (settings.solver == Solver::sgd) {
      detail::SgdSolver{ratings, state.factors}.run(options.execution);
    } else {
      detail::alternate_least_squares(ratings, state.factors, options.execution);
    }
    if (!detail::is_bounded(state.factors)) detail::refuse_divergence(settings);
    return state;
  }

  static void require_room(const Ratings& ratings, const FactorizationSettings& settings,
                           std::size_t max_bytes) {
    const std::size_t rows = std::size_t{ratings.users()} + ratings.items();
    const std::size_t copied = settings.solver == Solver::sgd ? ratings.size() : 0;
    const std::size_t bytes = rows * (Factors{settings}.stride() + 1) * sizeof(float) +
                              copied * sizeof(detail::SgdSolver::Entry);
    if (bytes <= max_bytes) return;
    throw LimitExceeded{detail::concat(name(settings.solver), " with ", settings.factors,
                                       " factors for ", rows, " users and items needs ", bytes,
                                       " bytes, and the limit is ", max_bytes,
                                       "; use fewer factors, or raise max_bytes")};
  }

  void check_state() const {
    const Factors& learned = factors();
    const Biases& biases = learned.biases;
    try {
      learned.settings.check();
      detail::require_at_least("reg_user", biases.reg_user, 0);
      detail::require_at_least("the deviation", learned.deviation, 0);
    } catch (const InvalidArgument& error) {
      throw DataError{detail::concat("in the saved factorization, ", error.what())};
    }
    const Ratings& ratings = catalog().ratings;
    if (biases.users.size() != ratings.users() || biases.items.size() != ratings.items() ||
        learned.users.size() != ratings.users() * learned.stride() ||
        learned.items.size() != ratings.items() * learned.stride()) {
      throw DataError{detail::concat("the saved factorization does not have ", learned.count(),
                                     " factors and a bias for each of ", ratings.users(),
                                     " users and ", ratings.items(), " items")};
    }
    if (!detail::is_valid_rating(biases.mean) || !detail::is_bounded(learned)) {
      throw DataError{"the saved factorization holds a number that is huge or not finite"};
    }
  }

  /// The history must not be empty.
  [[nodiscard]] Taste taste(const VectorView& history, detail::QueryScratch& scratch) const {
    const Biases& biases = factors().biases;
    if (history.row != unknown) {
      return {biases.mean + biases.users[history.row],
              factors().of(Axis::users, history.row).data()};
    }
    float* const folded = scratch.factors.at_least(factors().stride());
    std::fill_n(folded, factors().stride(), 0.0F);
    detail::RowRegression regression{factors(), Axis::users, simd_};
    return {biases.mean + regression.solve(history, {folded, factors().count()}), folded};
  }

  template <class Isa>
  [[nodiscard]] NEARKIN_KERNEL double score(const Taste& user, Index item) const {
    const float* const q = factors().of(Axis::items, item).data();
    return user.level + factors().biases.items[item] +
           detail::factor_product<Isa>(user.factors, q, factors().stride());
  }

  [[nodiscard]] Prediction predict_one(const detail::History& history, Index item,
                                       detail::QueryScratch& scratch) const {
    const Biases& biases = factors().biases;
    const Fallback fallback = detail::unknown_side(catalog(), history.ratings(), item);
    if (fallback == Fallback::unknown_user) {
      return {catalog().clip(biases.mean + biases.at(Axis::items, item)), 0,
              catalog().knows_item(item) ? Source::baseline : Source::global_mean, fallback};
    }
    const Taste user = taste(history.ratings(), scratch);
    if (fallback != Fallback::none)
      return {catalog().clip(user.level), 0, Source::baseline, fallback};
    const double value = detail::dispatch(
        simd_, [&]<class Isa>(Isa) NEARKIN_KERNEL { return score<Isa>(user, item); });
    return {catalog().clip(value), 0, Source::factors};
  }

  void offer_items(const detail::History& history, detail::ListBuilder& list,
                   detail::QueryScratch& scratch) const {
    const Taste user = taste(history.ratings(), scratch);
    order_->prepare(
        catalog().by_popularity, factors().biases.items, [this] { return usual_user_norm(); },
        [this](Index item) { return static_cast<float>(norm(factors().of(Axis::items, item))); });
    const double user_norm = norm({user.factors, factors().count()});
    detail::dispatch(simd_, [&]<class Isa>(Isa) NEARKIN_KERNEL {
      order_->offer(user.level, user_norm, list, [&](Index item) NEARKIN_KERNEL {
        const auto value = static_cast<float>(score<Isa>(user, item));
        if (value >= list.threshold()) offer(item, value, list);
      });
    });
  }

  [[gnu::noinline]] static void offer(Index item, float score, detail::ListBuilder& list) {
    list.offer(item, score, 0, Source::factors);
  }

  [[nodiscard]] static double norm(std::span<const float> vector) {
    return std::sqrt(std::inner_product(vector.begin(), vector.end(), vector.begin(), 0.0,
                                        std::plus{}, std::multiplies<double>{}));
  }

  /// The root mean square.
  [[nodiscard]] double usual_user_norm() const {
    return norm(factors().users) / std::sqrt(std::max(1U, catalog().ratings.users()));
  }

  [[nodiscard]] std::vector<detail::RankKey> cosines(Axis axis, Index source) const {
    const Index rows = catalog().ratings.by(axis).rows();
    std::vector<detail::RankKey> keys(rows);
    std::size_t kept = 0;
    detail::dispatch(simd_, [&]<class Isa>(Isa) NEARKIN_KERNEL {
      const auto product = [&](Index a, Index b) NEARKIN_KERNEL -> double {
        return detail::factor_product<Isa>(factors().of(axis, a).data(),
                                           factors().of(axis, b).data(), factors().stride());
      };
      const double own = product(source, source);
      for (Index target = 0; target < rows; ++target) {
        const double shared = product(source, target);
        if (shared <= 0 || target == source) continue;
        const double norms = std::sqrt(own * product(target, target));
        if (norms <= 0) continue;
        keys[kept++] = detail::rank_key(static_cast<float>(std::min(1.0, shared / norms)), target);
      }
    });
    keys.resize(kept);
    return keys;
  }

  State state_;
  std::shared_ptr<detail::PromisingOrder> order_ = std::make_shared<detail::PromisingOrder>();
  /// Not the fit's path, so that a model answers with the same bits after it is saved and loaded.
  Simd simd_ = resolve(Simd::best);
};

}  // namespace nearkin

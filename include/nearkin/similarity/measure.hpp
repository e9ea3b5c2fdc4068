#pragma once

#include <concepts>
#include <cstddef>
#include <span>
#include <type_traits>
#include <variant>

#include "nearkin/data/vectors.hpp"
#include "nearkin/similarity/sums.hpp"

namespace nearkin {

/// What a measure knows of a whole vector, unless it has a `profile` function of its own.
struct Profile {
  /// How many entries the vector has.
  float count = 0;
};

namespace detail {

/// `prepared` and `raw` are the same entries, after and before the measure's `prepare`.
template <class Measure>
[[nodiscard]] auto profile_of(const Measure& measure, const VectorView& prepared,
                              [[maybe_unused]] const VectorView& raw) {
  if constexpr (requires { measure.profile(prepared, raw); }) {
    return measure.profile(prepared, raw);
  } else if constexpr (requires { measure.profile(prepared); }) {
    return measure.profile(prepared);
  } else {
    return Profile{static_cast<float>(prepared.size())};
  }
}

template <class Measure>
using ProfileOf = decltype(profile_of(std::declval<const Measure&>(), {}, {}));

}  // namespace detail

/// A measure that needs nothing more from the data. It has
/// - `Sums`, which starts as all zeros and takes in each entry that two vectors share; and
/// - `finish(sums, source, target)`, the similarity, given the two vectors' profiles. Zero, or a
///   value that is not finite, means that they are not neighbors.
///
/// It may also have `prepare(vector, values)`, to rewrite a vector's values first;
/// `profile(prepared)`; `distance`, with `finish`'s arguments; and `static constexpr bool
/// symmetric = true`, which halves some of the work.
template <class T>
concept BoundMeasure =
    std::copy_constructible<T> && std::is_trivially_copyable_v<typename T::Sums> &&
    requires(const T measure, typename T::Sums sums, detail::ProfileOf<T> profile) {
      { measure.finish(sums, profile, profile) } -> std::convertible_to<float>;
    };

namespace detail {

template <class T>
inline constexpr bool is_bound_form = BoundMeasure<T>;
template <class... Forms>
inline constexpr bool is_bound_form<std::variant<Forms...>> = (BoundMeasure<Forms> && ...);

template <class T>
concept NeedsFit = requires(const T measure, const Vectors& vectors) { measure.fit(vectors); };

}  // namespace detail

/// A similarity measure: a `BoundMeasure`, or a value whose `fit(vectors)` returns one, or a
/// `std::variant` of them.
template <class T>
concept Measure =
    (!detail::NeedsFit<T> && BoundMeasure<T>) ||
    detail::is_bound_form<decltype(std::declval<const T&>().fit(std::declval<const Vectors&>()))>;

namespace detail {

/// Returns `use(bound)` for the form that `measure` takes on these vectors.
template <Measure M, class Use>
auto with_bound(const M& measure, [[maybe_unused]] const Vectors& vectors, Use use) {
  if constexpr (!NeedsFit<M>) {
    return use(measure);
  } else if constexpr (BoundMeasure<decltype(measure.fit(vectors))>) {
    return use(measure.fit(vectors));
  } else {
    return std::visit(use, measure.fit(vectors));
  }
}

template <class M>
concept Symmetric = M::symmetric;

template <class M>
concept Prepares = requires(const M measure, VectorView vector, std::span<float> values) {
  measure.prepare(vector, values);
};

/// Whether the measure sees other values than the stored ones.
template <class M>
[[nodiscard]] bool changes_values([[maybe_unused]] const M& measure) {
  if constexpr (requires { measure.changes_values(); }) {
    return measure.changes_values();
  } else {
    return Prepares<M>;
  }
}

/// `raw` as the measure sees it. `room` has space for its values.
template <class M>
[[nodiscard]] VectorView prepared([[maybe_unused]] const M& measure, const VectorView& raw,
                                  [[maybe_unused]] float* room) {
  if constexpr (Prepares<M>) {
    if (changes_values(measure)) {
      const std::span<float> values{room, raw.size()};
      measure.prepare(raw, values);
      return {raw.indices, values, raw.row};
    }
  }
  return raw;
}

}  // namespace detail

/// The shrinkage that a model gives the measure unless told otherwise: its `default_shrink`, or 0.
template <Measure M>
[[nodiscard]] constexpr double default_shrink([[maybe_unused]] const M& measure) {
  if constexpr (requires { measure.default_shrink(); }) {
    return measure.default_shrink();
  } else {
    return 0;
  }
}

}  // namespace nearkin

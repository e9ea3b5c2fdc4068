#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "nearkin/core/edit_distance.hpp"
#include "nearkin/data/quote.hpp"
#include "nearkin/recommender/recipe.hpp"

namespace nearkin {

/// The names of an enum's values, in their order.
template <class Enum>
inline constexpr std::array<std::string_view, 0> names_of{};

template <>
inline constexpr auto names_of<Job> =
    std::to_array<std::string_view>({"predict", "recommend", "similar"});
template <>
inline constexpr auto names_of<ModelKind> = std::to_array<std::string_view>(
    {"item-knn", "user-knn", "ease", "baseline", "popular", "sgd", "als"});
template <>
inline constexpr auto names_of<Similarity> = std::to_array<std::string_view>(
    {"jaccard", "cosine", "centered-cosine", "pearson", "euclidean", "manhattan", "minkowski",
     "mahalanobis", "adjusted-cosine", "baseline-cosine", "pearson-baseline", "chebyshev",
     "hamming", "msd", "tversky", "asymmetric-cosine", "rp3beta"});
template <>
inline constexpr auto names_of<Over> = std::to_array<std::string_view>({"shared", "all"});
template <>
inline constexpr auto names_of<DistanceWeight> =
    std::to_array<std::string_view>({"plain", "per-entry", "chance"});
template <>
inline constexpr auto names_of<Weighting> =
    std::to_array<std::string_view>({"none", "tfidf", "bm25"});
template <>
inline constexpr auto names_of<Cut> = std::to_array<std::string_view>({"source", "target"});
template <>
inline constexpr auto names_of<RankBy> = std::to_array<std::string_view>({"sum", "prediction"});
template <>
inline constexpr auto names_of<Average> = std::to_array<std::string_view>({"simple", "weighted"});
template <>
inline constexpr auto names_of<Center> =
    std::to_array<std::string_view>({"none", "mean", "zscore", "baseline"});

template <class Enum>
concept NamedEnum = !names_of<Enum>.empty();

template <NamedEnum Enum>
[[nodiscard]] constexpr std::string_view name(Enum value) {
  return names_of<Enum>.at(static_cast<std::size_t>(value));
}

namespace detail {

[[nodiscard]] inline std::string join(std::span<const std::string_view> names,
                                      std::string_view separator) {
  std::string text;
  for (const std::string_view each : names) text += concat(text.empty() ? "" : separator, each);
  return text;
}

/// The place of `text` among `names`. The error for any other text offers the nearest name.
[[nodiscard]] inline std::size_t find_name(std::string_view what, std::string_view text,
                                           std::span<const std::string_view> names) {
  std::string hint;
  std::size_t least = text.size() / 2 + 2;
  for (std::size_t at = 0; at < names.size(); ++at) {
    if (names[at] == text) return at;
    if (const std::size_t distance = edit_distance(text, names[at]); distance < least) {
      least = distance;
      hint = concat(". Did you mean ", names[at], "?");
    }
  }
  throw InvalidArgument{
      concat(what, " is ", quote(text), "; expected one of ", join(names, ", "), hint)};
}

}  // namespace detail

/// The value that has this name. Throws `InvalidArgument`, about `what`, with the nearest name.
template <NamedEnum Enum>
[[nodiscard]] Enum from_name(std::string_view text, std::string_view what = "the name") {
  return static_cast<Enum>(detail::find_name(what, text, names_of<Enum>));
}

}  // namespace nearkin

#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>
#include <vector>

#include "nearkin/core/buffer.hpp"
#include "nearkin/core/execution.hpp"
#include "nearkin/core/index.hpp"

namespace nearkin::detail {

/// Elements in order of key. Those of key `k` lie from `offsets[k]` to `offsets[k + 1]`.
template <class Element>
struct Groups {
  std::vector<std::size_t> offsets;
  Buffer<Element> elements;
};

/// A stable counting sort of `element_at(0)` to `element_at(count - 1)` by `key_at`, which gives
/// keys below `keys`. Costs O(count + keys), on threads.
template <class KeyAt, class ElementAt>
[[nodiscard]] auto group_by(std::size_t count, Index keys, KeyAt key_at, ElementAt element_at,
                            const Execution& execution) {
  // Each part has its own counts, so it must be long enough to pay for them and for a thread.
  constexpr std::size_t shortest_part = 1U << 16U;
  const unsigned parts = worker_count(execution, count / (shortest_part + keys));
  std::vector<std::vector<std::size_t>> places(parts, std::vector<std::size_t>(keys));
  const auto for_each_element = [&](auto visit) {
    parallel_for(execution, "sorting rows", parts, parts, [&](std::size_t part, unsigned) {
      std::size_t* const place = places[part].data();
      const std::size_t last = count * (part + 1) / parts;
      for (std::size_t at = count * part / parts; at < last; ++at) visit(at, place[key_at(at)]);
    });
  };

  for_each_element([](std::size_t, std::size_t& place) { ++place; });
  using Element = decltype(element_at(0));
  Groups<Element> groups{std::vector<std::size_t>(std::size_t{keys} + 1), Buffer<Element>(count)};
  std::size_t next = 0;
  for (Index key = 0; key < keys; ++key) {
    for (auto& place : places) next += std::exchange(place[key], next);
    groups.offsets[key + 1] = next;
  }
  Element* const elements = groups.elements.data();
  for_each_element([&](std::size_t at, std::size_t& place) { elements[place++] = element_at(at); });
  return groups;
}

}  // namespace nearkin::detail

#pragma once

#include <utility>
#include <vector>

#include "nearkin/neighbors/plan.hpp"

namespace nearkin::test {

/// A plan with one row in `one_in` in its head, or none for 0, whatever that costs.
inline detail::Plan plan_with_head(const detail::Scorer& scorer, Simd simd, Index one_in) {
  std::vector<Index> head;
  const bool has_panels = one_in > 0 && scorer.panel_shape(simd).width > 0;
  for (Index row = 0; has_panels && row < scorer.rows().rows(); row += one_in) {
    if (scorer.rows().degree(row) > 0) head.push_back(row);
  }
  return detail::make_plan(scorer, std::move(head));
}

}  // namespace nearkin::test

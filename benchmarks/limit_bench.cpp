// The least that a scatter can cost on one thread: limit/scatter/AXIS/INPUT. It adds each pair of
// entries that meet into its sum, and never reads, clears or ranks the sums.
#include "inputs.hpp"

namespace nearkin::bench {
namespace {

void add_every_meeting(const SparseRows& rows, const SparseRows& columns, float* sums) {
  for (std::size_t entry = 0; entry < rows.entries(); ++entry) {
    if (entry + 1 < rows.entries()) {
      detail::prefetch(columns[rows.indices[entry + 1]].indices);
      detail::prefetch(columns[rows.indices[entry + 1]].values);
    }
    const float own = rows.values[entry];
    const VectorView column = columns[rows.indices[entry]];
#pragma GCC unroll 4
    for (std::size_t at = 0; at < column.size(); ++at)
      sums[column.indices[at]] += own * column.values[at];
  }
}

[[maybe_unused]] const bool limits_added = [] {
  for (const Axis axis : {Axis::items, Axis::users}) {
    on_every_input(detail::concat("limit/scatter/", noun(axis), "s"),
                   [=](benchmark::State& state, const Ratings& ratings) {
                     std::vector<float> sums(ratings.count(axis));
                     time(state, 0, [&] {
                       add_every_meeting(ratings.by(axis), ratings.by(other(axis)), sums.data());
                       return sums.data();
                     });
                   });
  }
  return true;
}();

}  // namespace
}  // namespace nearkin::bench

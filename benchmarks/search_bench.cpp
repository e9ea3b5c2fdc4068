// The 100 nearest of every user and every item, by each measure: search/MEASURE/AXIS/INPUT
#include "inputs.hpp"
#include "nearkin/neighbors/search.hpp"
#include "nearkin/similarity/measures.hpp"

namespace nearkin::bench {
namespace {

template <Measure M>
void add_search(const std::string& name, const M& measure, const Execution& execution = {}) {
  for (const Axis axis : {Axis::items, Axis::users}) {
    on_every_input(detail::concat("search/", name, "/", noun(axis), "s"),
                   [=](benchmark::State& state, const Ratings& ratings) {
                     time(state, 0, [&] {
                       return find_neighbors(ratings, axis, measure, {.execution = execution});
                     });
                   });
  }
}

[[maybe_unused]] const bool searches_added = [] {
  add_search("cosine", Cosine{});
  add_search("cosine-one-thread", Cosine{}, {.threads = 1});
  add_search("cosine-portable", Cosine{}, {.simd = Simd::portable});
  add_search("jaccard", Jaccard{});
  add_search("centered-cosine", CenteredCosine{});
  add_search("pearson", Pearson{});
  add_search("euclidean", Euclidean{});
  add_search("manhattan", Manhattan{});
  add_search("minkowski", Minkowski{});
  add_search("mahalanobis", Mahalanobis{});
  add_search("adjusted-cosine", AdjustedCosine{});
  add_search("baseline-cosine", BaselineCosine{});
  add_search("pearson-baseline", PearsonBaseline{});
  add_search("chebyshev", Chebyshev{});
  add_search("hamming", Hamming{});
  add_search("msd", Msd{});
  add_search("tversky", Tversky{});
  add_search("asymmetric-cosine", AsymmetricCosine{});
  add_search("rp3beta", Rp3Beta{});
  return true;
}();

}  // namespace
}  // namespace nearkin::bench

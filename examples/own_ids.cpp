// From a host's own ids to a saved model, and a list for a cart.

#include <iostream>
#include <nearkin/recommender.hpp>

namespace nk = nearkin;

int main() {
  // Or nk::read_ratings("orders.csv").
  const auto orders = nk::Dataset<>::from_events(
      {{"u1", "tent"}, {"u1", "stove"}, {"u2", "tent"}, {"u2", "stove"}, {"u2", "lantern"}});
  nk::Recommender{orders}.save("shop.nearkin");

  const auto shop = nk::Recommender<>::load("shop.nearkin");
  for (const auto& pick : shop.recommend(nk::Guest<>{.items = {"tent"}}, {.n = 5})) {
    std::cout << pick.item << ' ' << pick.score << '\n';
  }
}

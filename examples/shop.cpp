// A shop: suggestions for a cart, only what is in stock, and "because you bought".

#include <iostream>
#include <nearkin/recommender.hpp>
#include <set>
#include <string>

namespace nk = nearkin;

int main() {
  // Made-up purchases. `nk::read_ratings("orders.csv")` reads yours.
  const auto purchases = nk::Dataset<int, std::string>::from_events({{1, "tent"},
                                                                     {1, "stove"},
                                                                     {1, "lantern"},
                                                                     {2, "tent"},
                                                                     {2, "stove"},
                                                                     {2, "gas"},
                                                                     {3, "stove"},
                                                                     {3, "gas"},
                                                                     {3, "kettle"},
                                                                     {4, "tent"},
                                                                     {4, "lantern"},
                                                                     {5, "kayak"},
                                                                     {5, "paddle"},
                                                                     {6, "kayak"},
                                                                     {6, "paddle"},
                                                                     {6, "dry bag"},
                                                                     {7, "tent"}});
  const nk::Recommender shop{purchases};

  const std::set<std::string> sold_out{"gas"};
  const nk::Filter<> three_in_stock{
      .n = 3,
      .accept = [&](const std::string& item) { return !sold_out.contains(item); },
      .fill = true};

  const auto suggest = [&](const char* heading, const nk::Guest<int, std::string>& guest) {
    std::cout << heading << '\n';
    const auto picks = shop.recommend(guest, three_in_stock);
    for (const auto& pick : picks) {
      const auto reasons = shop.explain_recommendation(guest, pick.item).items;
      std::cout << "  " << pick.item << ", because "
                << (pick.source == nk::Source::popular ? "it sells well"
                                                       : "you bought a " + reasons.front().neighbor)
                << '\n';
    }
    for (const auto& item : picks.unknown_items) std::cout << "  (" << item << " is new here)\n";
  };

  suggest("Customer 7", {.user = 7});
  suggest("Customer 7, with today's kayak", {.user = 7, .items = {"kayak"}});
  suggest("A stranger's cart", {.items = {"stove", "hammock"}});
}

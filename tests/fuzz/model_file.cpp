// An input is a model file's contents, and is given valid checksums. It must be refused with a
// DataError; or load, answer every query with finite numbers, and save to a file that loads too.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <limits>
#include <optional>
#include <string>

#include "nearkin/recommender.hpp"

namespace {

using namespace nearkin;

const Execution one_thread{.threads = 1};

void expect_finite(float number) {
  if (!detail::is_finite(number)) std::abort();
}

/// A query may still be refused, as where a measure's option is out of range, or
/// factors are too large to fit a guest to.
template <class Query>
void attempt(Query query) {
  try {
    query();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
  }
}

void ask_about(const Recommender<>& shop, const Guest<>& guest, const std::string& item) {
  attempt([&] {
    expect_finite(shop.predict(guest, item).value);
    expect_finite(shop.explain_prediction(guest, item).value);
  });
  attempt([&] {
    for (const Pick<>& pick : shop.recommend(guest, {.deny = {item}, .fill = true})) {
      expect_finite(pick.score);
      expect_finite(shop.explain_recommendation(guest, pick.item).value);
    }
  });
  attempt([&] {
    for (const Match<>& match : shop.similar_items(item)) expect_finite(match.similarity);
    for (const Match<>& match : shop.similar_users(guest.user.value_or(""))) {
      expect_finite(match.similarity);
    }
  });
}

void ask_everything(const Recommender<>& shop) {
  constexpr Index most = 3;
  const IdMap<>& users = shop.data().users();
  const IdMap<>& items = shop.data().items();
  ask_about(shop, {.user = "?"}, "?");
  for (Index item = 0; item < std::min(most, items.size()); ++item) {
    const std::string& last = items.ids().back();
    ask_about(shop, {.items = {last}, .ratings = {{items[0], 2}}}, items[item]);
    if (item >= users.size()) continue;
    ask_about(shop, {.user = users[item]}, last);
    ask_about(shop, {.user = users[item], .ratings = {{last, 1}}}, items[item]);
    attempt([&] { (void)shop.predict({{users[item], last}, {"?", last}}, one_thread); });
  }
  attempt([&] { (void)shop.all_similar_items({.n = all}, one_thread); });
  attempt([&] { (void)shop.all_similar_users({}, one_thread); });
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::optional<Recommender<>> shop;
  try {
    const std::string file = detail::seal(std::string(data, data + size), model_file_version);
    shop = Recommender<>::from_bytes(file, one_thread);
  } catch (const DataError&) {
    return 0;
  }
  ask_everything(*shop);
  const std::string saved = shop->to_bytes();
  if (Recommender<>::from_bytes(saved, one_thread).to_bytes() != saved) std::abort();
  std::string bare = saved;
  attempt([&] { bare = shop->to_bytes({.histories = false}); });
  (void)Recommender<>::from_bytes(bare, one_thread);
  return 0;
}

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "recommender/answers.hpp"
#include "support/catch.hpp"
#include "support/scratch.hpp"
#include "support/small_disk.hpp"

namespace nearkin::test {
namespace {

Dataset<> four_ratings() { return {{"a", "X", 5}, {"a", "Y", 3}, {"b", "X", 4}, {"b", "Z", 1}}; }

/// The file with one piece of its contents replaced, and valid checksums.
std::string forged(const std::string& file, std::string_view from, std::string_view to) {
  std::string contents = detail::unseal(file, model_file_version);
  return detail::seal(contents.replace(contents.find(from), from.size(), to), model_file_version);
}

}  // namespace

TEST_CASE("a saved model has the same answers and settings and ids", "[model_file]") {
  std::vector<Rating<>> rows = made_up_rows(GENERATE(4U, 5U));
  rows.emplace_back(std::string{"\0\xFF\n = [", 7}, "", 2.5);
  rows.push_back(rows.front());
  const ScratchFolder folder;
  for (const Feedback feedback : {Feedback::ratings, Feedback::events}) {
    const Dataset data{rows, {.feedback = feedback}};
    const std::vector<Recipe> for_events{{}, {.model = ModelKind::user_knn}};
    for (const Recipe& recipe : feedback == Feedback::events ? for_events : varied_recipes()) {
      CAPTURE(to_string(recipe));
      const Recommender saved{data, recipe};
      saved.save(folder / "model");
      const auto loaded = Recommender<>::load(folder / "model");
      CHECK(answers(loaded.models()) == answers(saved.models()));
      CHECK(loaded.recipe() == saved.recipe());
      CHECK(loaded.choice() == saved.choice());
      CHECK(loaded.summary() == saved.summary());
      CHECK(loaded.data().users() == data.users());
      CHECK(loaded.data().items() == data.items());
      CHECK(loaded.to_bytes() == file_contents(folder / "model"));
    }
  }
}

TEST_CASE("a file loads with any id type that holds its ids", "[model_file]") {
  using Numbers = Recommender<std::uint32_t>;
  const std::string file =
      Numbers{Dataset<std::uint32_t>::from_events({{9, 1}, {10, 1}, {10, 200}})}.to_bytes();
  const auto as_text = Recommender<>::from_bytes(file);
  CHECK(listed(as_text.recommend("9")) == "200");
  CHECK(listed(Numbers::from_bytes(as_text.to_bytes()).recommend(9)) == "200");
  for (const char* id : {"007", "-1", "4294967296", "X"}) {
    const Recommender other{Dataset<>::from_events({{"1", id}})};
    CHECK_THROWS_WITH(Numbers::from_bytes(other.to_bytes()), says("item ids") && says(id));
  }
}

TEST_CASE("a file that is cut short or has a changed byte is refused", "[model_file]") {
  const std::string file = Recommender{four_ratings()}.to_bytes();
  for (std::size_t at = 0; at < file.size(); ++at) {
    CAPTURE(at);
    REQUIRE_THROWS_AS(Recommender<>::from_bytes(file.substr(0, at)), DataError);
    std::string changed = file;
    changed[at] = static_cast<char>(changed[at] ^ (1 << (at % 8)));
    REQUIRE_THROWS_AS(Recommender<>::from_bytes(changed), DataError);
  }
  const std::string contents = detail::unseal(file, model_file_version);
  CHECK_THROWS_WITH(Recommender<>::from_bytes(detail::seal(contents, model_file_version + 1)),
                    says(detail::concat("version ", model_file_version + 1)));
}

TEST_CASE("the contents are checked behind their checksum", "[model_file]") {
  const auto load = [](const std::string& file) { return Recommender<>::from_bytes(file); };
  const std::string knn = Recommender{four_ratings(), {.textbook = true}}.to_bytes();
  CHECK_THROWS_AS(load(forged(knn, "user-knn", "item-knn")), DataError);
  CHECK_THROWS_AS(load(forged(knn, "center = none", "center = mean")), DataError);
  CHECK_THROWS_AS(load(forged(knn, "k = all", "k = -11")), DataError);
  CHECK_THROWS_AS(load(forged(knn, "Y", "X")), DataError);
  const std::string als = Recommender{four_ratings(), {.model = ModelKind::als}}.to_bytes();
  CHECK_THROWS_WITH(load(forged(als, "seed = 0", "seed = 1")), says("share a model"));
}

TEST_CASE("factors that are too large to fit a guest to are an error", "[model_file]") {
  const Recommender sound{four_ratings(), {.model = ModelKind::sgd, .factors = 3}};
  const Factors& factors = sound.models()[Job::predict].get_if<MatrixFactorization>()->factors();
  const auto bytes = [](const std::array<float, 3>& row) {
    const auto chars = std::bit_cast<std::array<char, sizeof row>>(row);
    return std::string(chars.begin(), chars.end());
  };
  const auto x = factors.of(Axis::items, 0);
  const auto shop = Recommender<>::from_bytes(
      forged(sound.to_bytes(), bytes({x[0], x[1], x[2]}), bytes({0x1p40F, 0x1p40F, 0x1p40F})));
  CHECK(detail::is_finite(shop.predict("a", "X").value));
  // One rating makes a system of one unknown, which rounding cannot make singular.
  CHECK(detail::is_finite(shop.predict({.ratings = {{"X", 2}}}, "Y").value));
  CHECK_THROWS_AS(shop.predict({.ratings = {{"X", 2}, {"Y", 3}, {"Z", 1}}}, "Y"), DataError);
}

TEST_CASE("a save to a full disk leaves the old model", "[model_file]") {
  const ScratchFolder folder;
  const Recommender old{four_ratings()};
  old.save(folder / "model");
  const Recommender fresh{Dataset{made_up_rows()}};
  const auto overfill = [&] {
    const SmallDisk disk;
    fresh.save(folder / "model");
  };
  CHECK_THROWS_WITH(overfill(), says("cannot write"));
  CHECK(file_contents(folder / "model") == old.to_bytes());
  CHECK(folder.files() == 1);
}

TEST_CASE("a model without histories holds nothing per user", "[model_file]") {
  const Dataset data{made_up_rows()};
  // The same users, with other ids and in the opposite order.
  std::vector<Rating<>> rows = made_up_rows();
  for (Rating<>& row : rows) row.user = std::to_string(900 - std::stoi(row.user.substr(1)));
  const Visitor visitor{.items = {2}, .ratings = {{0, 1}, {5, 4.5}}};
  for (const Recipe& recipe : varied_recipes()) {
    CAPTURE(to_string(recipe));
    const Recommender full{data, recipe};
    if (full.recipe()[Job::recommend]->model == ModelKind::user_knn) {
      CHECK_THROWS_WITH(full.to_bytes({.histories = false}), says("user-user"));
      continue;
    }
    const std::string file = full.to_bytes({.histories = false});
    CHECK(file.find("u17") == std::string::npos);
    // The loader holds every array of users to the number of their ids.
    const auto bare = Recommender<>::from_bytes(file);
    CHECK(bare.data().users().empty());
    CHECK(bare.data().ratings().size() == 0);
    CHECK(bare.recommend("u17").unknown_user);
    CHECK(answers_for(bare.models(), visitor) == answers_for(full.models(), visitor));
    if (!full.serves(Job::similar)) continue;
    CHECK(listed(bare.similar_items("i3")) == listed(full.similar_items("i3")));
  }
  const Recipe counts{.similarity = Similarity::jaccard};
  const FitOptions lists{.jobs = {Job::recommend, Job::similar}};
  CHECK(Recommender{data, counts, lists}.to_bytes({.histories = false}) ==
        Recommender{Dataset{rows}, counts, lists}.to_bytes({.histories = false}));
}

}  // namespace nearkin::test

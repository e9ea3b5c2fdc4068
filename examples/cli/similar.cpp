#include <string>
#include <vector>

#include "ids.hpp"
#include "models.hpp"

namespace nearkin::cli {
namespace {

Axis listed_axis(const Options& options, const Recipe& recipe) {
  if (!options.everyone) return options.user ? Axis::users : Axis::items;
  const bool is_user_knn =
      recipe.model ? recipe.model == ModelKind::user_knn : recipe.textbook.value_or(false);
  return options.of.value_or(is_user_knn ? Axis::users : Axis::items);
}

/// Spares the search whatever these lists will not show. The lists stay the same.
void narrow_search(Recipe& recipe, const Options& options, Axis axis) {
  if (recipe.cut) return;
  if (options.everyone && !recipe.model) {
    recipe.model = axis == Axis::users ? ModelKind::user_knn : ModelKind::item_knn;
  }
  const bool searches = !recipe.model || detail::is_knn(recipe);
  if (searches && !recipe.keep && !options.allow && !options.deny) recipe.keep = options.n;
}

}  // namespace

void run_similar(Session& session) {
  const Options& options = session.options();
  OpenSource source{session, Job::similar};
  auto& recipe = source.recipes()[Job::similar];
  const Axis axis = listed_axis(options, recipe.value_or(Recipe{}));
  const bool of_users = axis == Axis::users;
  const Ids ids{session, source.data(), axis};
  if (ids.map().empty()) {
    throw InvalidArgument{"the model was saved without histories, so it has no users to compare"};
  }
  const Filter<> filter = ids.filter();
  const Given one =
      options.everyone ? Given{} : ids.known((of_users ? options.user : options.item).value());
  if (recipe) narrow_search(*recipe, options, axis);
  const Recommender<> model = source.model();

  Table table{options.format,
              {{"id", options.everyone || options.format != Format::table, ids.map().ids()},
               {"neighbor", true, ids.map().ids()},
               {"similarity"},
               {"overlap"},
               {"id_title", options.everyone && ids.has_titles(), session.titles().titles()},
               {"title", ids.has_titles()}}};
  const auto add_matches = [&](Table& page, const std::string& id, const Matches<>& matches) {
    const Cell title = ids.title(id);
    for (const auto& [neighbor, similarity, overlap] : matches) {
      page.row({id, neighbor, similarity, overlap, title, ids.title(neighbor)});
    }
  };
  if (one) {
    const Matches<> matches =
        of_users ? model.similar_users(*one, filter) : model.similar_items(*one, filter);
    if (matches.empty())
      session.remark("nothing to list; with --shrink 0, one shared entry is enough");
    add_matches(table, *one, matches);
  } else {
    const std::vector<Matches<>> lists = of_users
                                             ? model.all_similar_users(filter, session.execution())
                                             : model.all_similar_items(filter, session.execution());
    table.each(
        lists.size(), detail::at_most(options.n, lists.size()), session.execution(),
        [&](Table& page, std::size_t at) { add_matches(page, ids.map().ids()[at], lists[at]); });
  }
  table.finish();
  session.end_step("answer");
}

}  // namespace nearkin::cli

#include <algorithm>
#include <span>
#include <string>
#include <vector>

#include "explained_table.hpp"
#include "models.hpp"

namespace nearkin::cli {
namespace {

/// `who` is a user's id or a `Guest`.
template <class Who>
void add_picks(ExplainedTable& table, const Recommender<>& model, const Ids& items, const Who& who,
               const Cell& user, const Picks<>& picks) {
  for (const Pick<>& pick : picks) {
    table.row({user, pick.item, pick.score, name(pick.source), items.title(pick.item)}, [&] {
      return pick.is_fallback() ? Reasons<>{pick.score, pick.score}
                                : model.explain_recommendation(who, pick.item);
    });
  }
}

/// In batches, so that memory does not grow with the output.
void add_everyone(ExplainedTable& table, const Session& session, const Recommender<>& model,
                  const Ids& items, const Filter<>& filter) {
  constexpr std::size_t rows_per_batch = 200'000;
  constexpr std::size_t fewest_users = 256;
  const std::span<const std::string> users = model.data().users().ids();
  const std::size_t length =
      std::max<std::size_t>(detail::at_most(filter.n, items.map().size()), 1);
  const std::size_t batch = std::max(rows_per_batch / length, fewest_users);
  Execution execution = session.execution();
  const auto progress = std::exchange(execution.progress, {});
  for (std::size_t first = 0; first < users.size(); first += batch) {
    if (progress) progress({"recommending", first, users.size()});
    const auto some = users.subspan(first, std::min(batch, users.size() - first));
    const std::vector<Picks<>> lists = model.recommend_batch(some, filter, execution);
    for (std::size_t at = 0; at < some.size(); ++at) {
      add_picks(table, model, items, some[at], some[at], lists[at]);
    }
  }
}

}  // namespace

void run_recommend(Session& session) {
  const Options& options = session.options();
  const OpenSource source{session, Job::recommend};
  const Dataset<>& data = source.data();
  if (options.everyone && data.users().empty()) {
    throw InvalidArgument{"the model was saved without histories, so --all has no users to list"};
  }
  const Ids items{session, data, Axis::items};
  const Filter<> filter = items.filter();
  const Guest<> guest = guest_of(session, data);
  const Recommender<> model = source.model();
  ExplainedTable table{
      options,
      items,
      {{"user", options.everyone || options.format != Format::table, data.users().ids()},
       {"item", true, data.items().ids()},
       {"score"},
       {"source"},
       {"title", items.has_titles()}}};
  if (options.everyone) {
    add_everyone(table, session, model, items, filter);
  } else {
    const Picks<> picks = model.recommend(guest, filter);
    if (picks.empty() && !options.fill)
      session.remark("nothing to list; --fill adds popular items");
    add_picks(table, model, items, guest, cell_of(guest.user), picks);
  }
  table.finish();
  session.end_step("answer");
}

}  // namespace nearkin::cli

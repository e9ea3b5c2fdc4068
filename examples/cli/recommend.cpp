#include <algorithm>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "explainer.hpp"
#include "models.hpp"

namespace nearkin::cli {
namespace {

/// Writes the lists of one model.
struct PickWriter {
  const Recommender<>* model;
  const Ids* items;
  Explainer explainer;

  /// `who` is a user's id or a `Guest`.
  template <class Who>
  void add(Table& table, const Who& who, const Cell& user, const Picks<>& picks) const {
    for (const Pick<>& pick : picks) {
      explainer.row(table,
                    {user, pick.item, pick.score, name(pick.source), items->title(pick.item)}, [&] {
                      return pick.is_fallback() ? Reasons<>{pick.score, pick.score}
                                                : model->explain_recommendation(who, pick.item);
                    });
    }
  }
};

/// In batches, so that memory does not grow with the output.
void add_everyone(Table& table, const Session& session, const PickWriter& writer,
                  const Filter<>& filter) {
  const Recommender<>& model = *writer.model;
  constexpr std::size_t rows_per_batch = 200'000;
  constexpr std::size_t fewest_users = 256;
  const std::span<const std::string> users = model.data().users().ids();
  const std::size_t length =
      std::max<std::size_t>(detail::at_most(filter.n, model.data().items().size()), 1);
  const std::size_t batch = std::max(rows_per_batch / length, fewest_users);
  Execution execution = session.execution();
  const auto progress = std::exchange(execution.progress, {});
  for (std::size_t first = 0; first < users.size(); first += batch) {
    if (progress) progress({"recommending", first, users.size()});
    const auto some = users.subspan(first, std::min(batch, users.size() - first));
    const std::vector<Picks<>> lists = model.recommend_batch(some, filter, execution);
    table.each(some.size(), length, execution, [&](Table& page, std::size_t at) {
      writer.add(page, some[at], some[at], lists[at]);
    });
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
  const PickWriter writer{&model, &items, {options, items}};
  Table table = writer.explainer.table(
      {{"user", options.everyone || options.format != Format::table, data.users().ids()},
       {"item", true, data.items().ids()},
       {"score"},
       {"source"},
       {"title", items.has_titles()}});
  if (options.everyone) {
    add_everyone(table, session, writer, filter);
  } else {
    const Picks<> picks = model.recommend(guest, filter);
    if (picks.empty() && !options.fill)
      session.remark("nothing to list; --fill adds popular items");
    writer.add(table, guest, cell_of(guest.user), picks);
  }
  table.finish();
  session.end_step("answer");
}

}  // namespace nearkin::cli

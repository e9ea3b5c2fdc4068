#include <string>
#include <vector>

#include "explained_table.hpp"
#include "models.hpp"

namespace nearkin::cli {
namespace {

ExplainedTable prediction_table(const Options& options, const Ids& items, const Records<>& pairs) {
  return {options,
          items,
          {{"user", true, pairs.users.ids()},
           {"item", true, pairs.items.ids()},
           {"value"},
           {"neighbors"},
           {"source"},
           {"title", items.has_titles()}}};
}

void predict_pairs(const Session& session, const OpenSource& source, const Ids& items) {
  const Records<> pairs = session.read_pairs_file(session.options().pairs.value());
  const Recommender<> model = source.model();
  const std::vector<Prediction> predictions = model.predict(pairs, session.execution());
  ExplainedTable table = prediction_table(session.options(), items, pairs);
  for (std::size_t row = 0; row < predictions.size(); ++row) {
    const std::string& user = pairs.users[pairs.rows.user[row]];
    const std::string& item = pairs.items[pairs.rows.item[row]];
    const Prediction& each = predictions[row];
    table.row({user, item, each.value, each.neighbors, name(each.source), items.title(item)},
              [&] { return model.explain_prediction(user, item); });
  }
  table.finish();
}

void predict_one(const Session& session, const OpenSource& source, const Ids& items) {
  const Guest<> guest = guest_of(session, source.data());
  const std::string item = items.any(session.options().item.value());
  const Recommender<> model = source.model();
  const Prediction one = model.predict(guest, item);
  const Records<> no_pairs;
  ExplainedTable table = prediction_table(session.options(), items, no_pairs);
  table.row(
      {cell_of(guest.user), item, one.value, one.neighbors, name(one.source), items.title(item)},
      [&] { return model.explain_prediction(guest, item); });
  table.finish();
}

}  // namespace

void run_predict(Session& session) {
  const OpenSource source{session, Job::predict};
  const Ids items{session, source.data(), Axis::items};
  session.options().pairs ? predict_pairs(session, source, items)
                          : predict_one(session, source, items);
  session.end_step("answer");
}

}  // namespace nearkin::cli

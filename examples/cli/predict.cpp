#include <string>
#include <vector>

#include "explainer.hpp"
#include "models.hpp"

namespace nearkin::cli {
namespace {

std::vector<Heading> prediction_headings(const Ids& items) {
  return {{"user"}, {"item"}, {"value"}, {"neighbors"}, {"source"}, {"title", items.has_titles()}};
}

void predict_pairs(const Session& session, const OpenSource& source, const Ids& items) {
  const Records<> pairs = session.read_pairs_file(session.options().pairs.value(), source.data());
  const Recommender<> model = source.model();
  const std::vector<Prediction> predictions = model.predict(pairs, session.execution());
  std::vector<Heading> headings = prediction_headings(items);
  headings[0].texts = pairs.users.ids();
  headings[1].texts = pairs.items.ids();
  const Explainer explainer{session.options(), items};
  Table table = explainer.table(headings);
  table.each(predictions.size(), 1, session.execution(), [&](Table& page, std::size_t row) {
    const std::string& user = pairs.users[pairs.rows.user[row]];
    const std::string& item = pairs.items[pairs.rows.item[row]];
    const Prediction& each = predictions[row];
    explainer.row(page,
                  {user, item, each.value, each.neighbors, name(each.source), items.title(item)},
                  [&] { return model.explain_prediction(user, item); });
  });
  table.finish();
}

void predict_one(const Session& session, const OpenSource& source, const Ids& items) {
  const Guest<> guest = guest_of(session, source.data());
  const std::string item = items.any(session.options().item.value());
  const Recommender<> model = source.model();
  const Prediction one = model.predict(guest, item);
  const Explainer explainer{session.options(), items};
  Table table = explainer.table(prediction_headings(items));
  explainer.row(
      table,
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
